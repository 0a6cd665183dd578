//! The targets' bodies lie with the tests, which run them on the seeds.

#[cfg(feature = "app")]
#[path = "../../app/tests/sconce/fuzzing/targets.rs"]
pub mod app;
#[path = "../../assets/tests/assets/fuzzing/targets.rs"]
pub mod assets;
