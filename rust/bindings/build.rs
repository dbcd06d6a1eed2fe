fn main() {
    // Tells the code whether the interpreter is free-threaded.
    pyo3_build_config::use_pyo3_cfgs();
}
