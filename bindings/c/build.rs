//! Gives the shared library the name by which programs look for it, so that they do not record its path.

fn main() {
    match &*std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default() {
        "windows" => {}
        "macos" | "ios" => {
            println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libbtlang_c.dylib")
        }
        _ => println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libbtlang_c.so"),
    }
}
