//! The compiled module `netportrait._core`: convert, release the GIL, call, map the error.

#![forbid(unsafe_code)]

mod compare;
mod distributed;
mod embed;
mod ensemble;
mod error;
mod estimate;
mod graph;
mod groups;
mod null;
mod options;
mod portrait;
mod read;
mod sample;
mod shell_sizes;
mod work;

/// Its huge pages spare the searches most page faults and address translations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

// The pools of `work` are safe across a fork only while the GIL guards them.
#[pyo3::pymodule(gil_used = true)]
mod _core {
    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    use crate::ensemble::{constraints, ensemble_size, onion_decomposition, select_model};
    #[pymodule_export]
    use crate::error::value_error;
    #[pymodule_export]
    const MAX_NODES: usize = netportrait::graph::MAX_NODES;

    #[pymodule_export]
    const MAX_EDGES: usize = netportrait::graph::MAX_EDGES;

    #[pymodule_export]
    use crate::graph::{PyGraph, node_pairs};

    #[pymodule_export]
    use crate::portrait::PyPortrait;

    #[pymodule_export]
    use crate::distributed::{PyBlocks, PyLengths, is_by_pair, known_bins, split_sources};
    #[pymodule_export]
    use crate::shell_sizes::shell_sizes;

    #[pymodule_export]
    use crate::compare::{divergence, divergence_by_distance, divergences, portraits};

    #[pymodule_export]
    use crate::embed::{column_meanings, column_widths, embed};
    #[pymodule_export]
    use crate::estimate::{PyEstimator, estimate, exact_estimate, search_groups};
    #[pymodule_export]
    use crate::groups::{check_study, group_test, node_test};

    #[pymodule_export]
    use crate::null::PyNullTest;
    #[pymodule_export]
    use crate::sample::{rewire, sample};

    #[pymodule_export]
    use crate::read::{is_tudataset, read_graph, read_graphs, reading_limits};
}
