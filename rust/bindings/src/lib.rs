//! The compiled module `netportrait._core`: convert, release the GIL, call, map the error.

#![forbid(unsafe_code)]

mod ensemble;
mod error;
mod graph;
mod work;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    use crate::ensemble::{constraints, ensemble_size, onion_decomposition, select_model};
    #[pymodule_export]
    use crate::graph::PyGraph;
}
