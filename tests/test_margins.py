"""Tables that look clean, but hold something other than edges."""

from io import StringIO

import pytest

from netportrait import read_graph, read_graphs


@pytest.mark.parametrize("name", ["Total", "Grand Total", "Sum", "All"])
@pytest.mark.parametrize("bipartite", [None, True])
def test_the_totals_of_a_matrix_are_no_node(name, bipartite):
    text = f",a,b,c,{name}\na,0,1,1,2\nb,1,0,0,1\nc,1,0,0,1\n{name},2,1,1,4\n"
    options = {"weight": False, "bipartite": bipartite}
    with pytest.raises(ValueError, match=r'looks like totals.*format="matrix"'):
        read_graph(StringIO(text), **options)
    assert name in read_graph(StringIO(text), **options, format="matrix").labels


@pytest.mark.parametrize("text", ["1,0\n0,1\n1,1\n1,1\n0,1", "1,0,1\n0,1,1\n1,1,0\n1,1,1\n0,1,1"])
def test_a_narrow_block_of_zeros_and_ones_may_be_a_two_mode_matrix(text):
    with pytest.raises(ValueError, match='format="matrix"'):
        read_graph(StringIO(text), bipartite=True)
    assert read_graph(StringIO(text), bipartite=True, format="matrix").num_edges == text.count("1")


def test_two_digits_are_not_a_whole_year():
    text = "date,source,target\n1/2/24,a,b\n"
    with pytest.raises(ValueError, match="does not fit the date format"):
        read_graphs(StringIO(text), by="date", date_format="%m/%d/%Y")
    assert "2024" in str(*read_graphs(StringIO(text), by="date", date_format="%m/%d/%y"))
