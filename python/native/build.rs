fn main() {
    // So that plain cargo links the module on macOS, as maturin would.
    pyo3_build_config::add_extension_module_link_args();
}
