//! The crate as its users see it.

use netportrait::compare::{Binning, Pairs, pairwise_divergence};
use netportrait::error::{ErrorKind, Value};
use netportrait::graph::{Matrix, MatrixOptions};
use netportrait::portrait::{Bins, Item};
use netportrait::{
    Collection, Comparison, Graph, GraphBuilder, Measure, Monitor, Portrait, PortraitOptions,
    Progress, Result, divergence, divergence_matrix, portrait,
};
use petgraph::stable_graph::StableUnGraph;

fn ring(nodes: u32) -> Vec<[u32; 2]> {
    (0..nodes).map(|node| [node, (node + 1) % nodes]).collect()
}

fn weighted_ring(nodes: u32, unit: f64) -> Result<Graph> {
    let weights: Vec<f64> = (1..=nodes).map(|step| f64::from(step).sqrt() * unit).collect();
    GraphBuilder::new(nodes as usize).weights(Some(&weights)).build(&ring(nodes))
}

#[test]
fn a_matrix_holds_the_divergence_of_each_pair() -> Result<()> {
    let graphs = (5..9).map(|nodes| weighted_ring(nodes, 1.0)).collect::<Result<Vec<_>>>()?;
    let matrix = divergence_matrix(&graphs)?;
    for (i, row) in matrix.rows().enumerate() {
        for (j, &value) in row.iter().enumerate() {
            assert_eq!((value, matrix.get(i, j)), (matrix[(j, i)], Some(value)));
            assert_eq!(value, divergence(&graphs[i], &graphs[j])?);
        }
    }
    assert_eq!((matrix.len(), matrix.get(0, 4)), (4, None));

    let (all, (options, comparison)) = (Vec::from_iter(&graphs), Default::default());
    let (pairs, progress) = (Pairs::Condensed, Progress::NONE);
    let flat = pairwise_divergence(&all, pairs, Binning::Pair, &options, comparison, progress)?;
    assert_eq!(matrix.condensed(), flat);
    Ok(())
}

#[test]
fn a_stored_portrait_stands_in_for_its_graph() -> Result<()> {
    let (graph, smaller) = (weighted_ring(9, 1.0)?, weighted_ring(7, 0.5)?);
    let options = PortraitOptions::default().with_bins(Bins::Count(5));
    let stored = Portrait::from_bytes(&portrait(&graph, &options, Progress::NONE)?.to_bytes())?;
    let items = [Item::from(&stored), Item::from(&graph), Item::from(&smaller)];
    let matrix = Collection::new(items, &options)?.matrix(Measure::Ks.into(), Progress::NONE)?;
    assert_eq!(matrix[(0, 1)], 0.0);
    assert!(matrix[(0, 2)] > 0.0);
    Ok(())
}

#[test]
fn a_petgraph_with_holes_converts() -> Result<()> {
    let mut source = StableUnGraph::<(), ()>::from_edges([(0, 1), (1, 2), (2, 3), (3, 1)]);
    source.remove_node(0.into());
    assert_eq!(Graph::from_petgraph(&source)?, Graph::from_edges(3, &ring(3))?);
    Ok(())
}

#[test]
fn an_error_has_a_kind_a_place_and_hints() -> Result<()> {
    let graphs = [Graph::from_edges(3, &ring(3))?, Graph::from_edges(0, &[])?];
    let error = divergence_matrix(&graphs).unwrap_err();
    assert_eq!((error.kind(), error.place().graph), (ErrorKind::Invalid, Some(1)));
    assert!(std::error::Error::source(&error).is_none(), "the message has it all");

    let half = Matrix::from_dense(2, &[0.0, 1.0, 0.0, 0.0])?;
    let error = half.to_graph(MatrixOptions::default()).unwrap_err();
    let hint = &error.hints()[0];
    assert_eq!((hint.option, &hint.value), ("directed", &Some(Value::Flag(false))));
    assert!(error.to_string().contains("pass `directed: false` if"), "{error}");
    Ok(())
}

#[test]
fn cancelled_work_stops() -> Result<()> {
    let (monitor, options) = (Monitor::default(), PortraitOptions::default());
    let graph = Graph::from_edges(5000, &ring(5000))?;
    monitor.cancel();
    let result =
        Collection::new([&graph; 2], &options)?.matrix(Comparison::default(), monitor.progress());
    assert_eq!(result.unwrap_err().kind(), ErrorKind::Interrupted);
    Ok(())
}
