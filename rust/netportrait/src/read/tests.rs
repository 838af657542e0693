//! A seeded fuzzer for every parser. `NETPORTRAIT_FUZZ_ROUNDS` makes it run longer.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use strum::VariantNames;

use super::*;

/// Well-formed files, each of a path on three nodes with weights and a time `t`, as far as it can.
const SEEDS: [&str; 17] = [
    "1 2 0.5\n2 3 2\n",
    "Title\n\nSource,Target,Type,weight,t\r\n\"a, b\",é,Directed,1,2024-01-31\r\né,c,Directed,2,2024-03-01T10:00Z\r\n",
    "#from;to;weight;t\na;b;0,5;1,5\nb;c;2;7\n",
    "% asym posweighted\n% 2 3 3\n1 2\t1 5\n2 3\t1 9\n",
    "% bip\n1 1 1\n1 2 1\n",
    "\"u\" \"v\" \"w\"\n\"1\" \"x y\" \"b\" 1\n\"2\" \"b\" \"cc\" 1\n",
    "a b {'weight': np.float64(1.5), 't': 3}\nb c {'t': 4, 'weight': 2}\n",
    ",a,b,c\na,0,1,\nb,1,0,2\nc,0,2,0\n",
    "a,0,0.5,0\nb,0.5,0,1\nc,0,1,0\n",
    "%%MatrixMarket matrix coordinate real symmetric\n% x\n3 3 2\n2 1 0.5\n3 2 1\n",
    "%%MatrixMarket matrix array real symmetric\n3 3\n0\n1\n0\n0\n1\n0\n",
    "*Network n\n*Vertices 3\n1 \"a b\" 0.1\n2 b\n3 c\n*Arcs\n1 2 2 c Red\n*Edgeslist\n2 3\n",
    "*Vertices 3 1\n*Matrix\n1 2\n*Partition p\n*Vertices 3\n1\n",
    "Creator \"x\"\ngraph [ directed 1 node [ id 1 label \"&#233;\" g [ x 1 ] ] node [ id 2 ] node [ id 3 ]\n\
     edge [ source 1 target 2 weight 1 t 5 ] # c\nedge [ source 2 target 3 weight 2 t 6 ] ]",
    "<?xml version='1.0'?><graphml><key id='w' for='edge' attr.name='weight'><default>1</default></key>\
     <key id='name' for='node'/><graph edgedefault='undirected'><node id='a'><data key='name'>&amp;é</data>\
     <graph><node id='b'/></graph></node><node id='c'/><edge source='a' target='b'><data key='t'>1</data></edge>\
     <edge source='b' target='c'><data key='w'><![CDATA[2]]></data><data key='t'>2</data></edge></graph></graphml>",
    "<gexf><graph defaultedgetype='directed'><attributes class='edge'><attribute id='0' title='t'>\
     <default>1</default></attribute></attributes><nodes><node id='1' label='a'/><node id='2'/><node id='3'/></nodes>\
     <edges><edge source='1' target='2' weight='2'/><edge source='2' target='3' type='mutual'><attvalues>\
     <attvalue for='0' value='7'/></attvalues></edge></edges></graph></gexf>",
    "\u{feff}t\tnode1\tnode2\tscore\n-5\t10\t20\t1\n9007199254740993\t20\t3e+1\t1\n",
];

const SPLINTERS: [&str; 32] = [
    "\n",
    "\r",
    " ",
    "\t",
    ",",
    ";",
    "\"",
    "\\",
    "'",
    "#",
    "%",
    "*",
    "[",
    "]",
    "{",
    "}",
    "<",
    ">",
    "/>",
    "&",
    "é",
    "\u{a0}",
    "\u{feff}",
    "0",
    "-",
    ".",
    "nan",
    "1e999",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "9999-12-31",
];

fn bytes(bytes: &[u8]) -> Input<'_> {
    Input::Bytes { name: "fuzz", bytes }
}

fn mutate(text: &mut Vec<u8>, rng: &mut ChaCha8Rng) {
    let start = rng.random_range(0..=text.len());
    let end = (start + rng.random_range(0..12)).min(text.len());
    let splinter = SPLINTERS.choose(rng).unwrap().as_bytes();
    let other = SEEDS.choose(rng).unwrap().as_bytes();
    let from = rng.random_range(0..other.len());
    let (span, new) = match rng.random_range(0..12) {
        0 => (start..text.len(), Vec::new()),
        1 => (0..start, Vec::new()),
        2 => (start..end, vec![rng.random()]),
        3 | 4 => (start..end, Vec::new()),
        5 => (start..start, text[start..end].repeat(rng.random_range(1..4))),
        6 => (start..end, other[from..(from + 30).min(other.len())].to_vec()),
        7 | 8 => (start..end, splinter.to_vec()),
        _ => (start..start, splinter.to_vec()),
    };
    text.splice(span, new);
}

fn any_options(rng: &mut ChaCha8Rng) -> ReadOptions {
    let mut rarely = |choices: &[&str]| {
        let choice = choices.choose(rng).map(|choice| choice.to_string());
        choice.filter(|_| rng.random_bool(0.12))
    };
    ReadOptions {
        format: rarely(Format::VARIANTS).map(|name| name.parse().unwrap()),
        delimiter: rarely(&[" ", ",", "\t", "{", "|"]).and_then(|mark| mark.chars().next()),
        comments: rarely(&["", "\"", " \n"]),
        skip_rows: rarely(&["1", "12"]).map_or(0, |lines| lines.len()),
        header: rarely(&["", "yes"]).map(|word| !word.is_empty()),
        columns: rarely(&["t,u,v", "a,b", "a", ""])
            .map(|names| names.split(',').map(String::from).collect()),
        directed: rarely(&["", "yes"]).map(|word| !word.is_empty()),
        by: rarely(&["t"]).or(rarely(&["t"])).or(rarely(&["type"])),
        window: rarely(&["2", "1e300", "1e-300", "0.1"])
            .or(rarely(&["1ns", "7d", "1mo", "19998y"])),
        cumulative: rarely(&[""]).is_some(),
        date_format: rarely(&["%Y-%m-%d", "%"]),
        bipartite: rarely(&["", "yes", "yes"]).map(|word| !word.is_empty()),
        missing: rarely(&["0", "nan", "b"]).map(|marker| vec![marker]),
        case: rarely(&["keep", "fold"]).map(|name| name.parse().unwrap()),
        weight: rarely(&["t"]).map_or(Weight::Own, Weight::Named),
        ..ReadOptions::default()
    }
}

/// Whatever comes back must be a sound graph, or one line that names the file.
fn check(text: &[u8], options: &ReadOptions) -> bool {
    let networks = match options.by {
        Some(_) => {
            read_graphs(bytes(text), options, Progress::NONE).map(|read| read.value.networks)
        }
        None => read_graph(bytes(text), options, Progress::NONE).map(|read| vec![read.value]),
    };
    match &networks {
        Ok(networks) => networks.iter().for_each(|network| {
            assert_eq!(network.labels.len(), network.graph.num_nodes());
        }),
        Err(error) => {
            let message = error.to_string();
            assert!(message.starts_with("fuzz") && !message.contains(['\n', '\r']), "{message}");
        }
    }
    networks.is_ok()
}

#[test]
fn each_seed_is_a_path() {
    let options = ReadOptions { weight: Weight::Own, ..ReadOptions::default() };
    for seed in SEEDS {
        let graph =
            read_graph(bytes(seed.as_bytes()), &options, Progress::NONE).expect(seed).value.graph;
        let mut links: Vec<_> = graph.edges().map(|[a, b]| [a.min(b), a.max(b)]).collect();
        links.sort_unstable();
        links.dedup();
        assert_eq!((graph.num_nodes(), links.len()), (3, 2), "{seed}");
    }
}

#[test]
fn damaged_files_give_a_graph_or_an_error() {
    let rounds = std::env::var("NETPORTRAIT_FUZZ_ROUNDS").map_or(30_000, |n| n.parse().unwrap());
    let mut rng = ChaCha8Rng::seed_from_u64(rounds);
    let mut accepted = 0;
    for _ in 0..rounds {
        let mut text = SEEDS.choose(&mut rng).unwrap().as_bytes().to_vec();
        for _ in 0..rng.random_range(1..5) {
            mutate(&mut text, &mut rng);
        }
        let mut options = any_options(&mut rng);
        if options.by.is_none() {
            (options.window, options.cumulative, options.date_format) = (None, false, None);
        }
        if rng.random_bool(0.4) {
            options.weight = Weight::Unstated;
        }
        match catch_unwind(AssertUnwindSafe(|| check(&text, &options))) {
            Ok(is_graph) => accepted += u64::from(is_graph),
            Err(_) => panic!("on {:?} with {options:?}", String::from_utf8_lossy(&text)),
        }
    }
    assert!(accepted > rounds / 20, "only {accepted} mutants got past the parsers");
}

proptest::proptest! {
    #[test]
    fn pairs_taken_in_bulk_equal_those_split_one_by_one(text in "(0?[0-9]{1,10}[ \t][0-9]{1,10}(\n|\n|\n|\r\n|\r|é|:|/)){0,30}") {
        let rows = |in_bulk: bool| {
            let mut records = records::Records::new(&text, records::BLANKS, "");
            let mut rows = Vec::new();
            while records.advance().unwrap() {
                rows.push(records.row.fields.join(" "));
                let mut edges = content::Edges::default();
                if in_bulk {
                    records.take_numbered(records::Third::Absent, &mut edges).unwrap();
                }
                rows.extend(edges.ends.iter().map(|[source, target]| format!("{source} {target}")));
            }
            rows
        };
        proptest::prop_assert_eq!(rows(true), rows(false));
    }
}

#[test]
fn names_that_differ_in_one_byte_have_keys_of_their_own() {
    let mut names = labels::Names::default();
    for len in 1..20 {
        for odd in 0..=len {
            let name: String = (0..len).map(|at| if at == odd { 'b' } else { 'a' }).collect();
            let key = names.key(&name);
            assert_eq!((names.name(key).into_owned(), names.key(&name)), (name, key));
        }
    }
}
