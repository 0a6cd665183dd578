fn main() {
    // The shaders are embedded, and Cargo cannot see that by itself.
    println!("cargo::rerun-if-changed=../shaders");
}
