//! Rebuilds when a bundled file changes, which `include_dir!` alone does not.

fn main() {
    println!("cargo::rerun-if-changed=blocks");
    println!("cargo::rerun-if-changed=diagrams");
}
