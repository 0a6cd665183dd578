#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    sconce_fuzz::assets::dds(bytes);
});
