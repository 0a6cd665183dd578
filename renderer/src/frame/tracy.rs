//! Zones for the Tracy profiler. Its client listens on the loopback interface alone.

use std::sync::LazyLock;
use std::time::Instant;

use tracy_client::{Client, GpuContext, GpuContextType, Span};

/// The GPU's row, whose clock counts nanoseconds from that instant.
static GPU: LazyLock<(Option<GpuContext>, Instant)> = LazyLock::new(|| {
    (Client::start().new_gpu_context(Some("GPU"), GpuContextType::Vulkan, 0, 1.0).ok(), Instant::now())
});

/// A CPU zone that lasts until it is dropped.
pub fn zone(name: &str) -> Span {
    Client::start().span_alloc(Some(name), "", file!(), line!(), 0)
}

/// Lays a finished frame's passes end to end, up to now. Their lengths are the GPU's own.
pub fn finish_frame(passes: &[(String, f32)], intervals_ms: &[f32]) {
    let (Some(gpu), epoch) = &*GPU else { return };
    let nanoseconds = |ms: f32| (ms * 1e6) as i64;
    let mut at = epoch.elapsed().as_nanos() as i64 - nanoseconds(intervals_ms.iter().sum());
    for ((name, _), ms) in passes.iter().zip(intervals_ms) {
        let Ok(mut span) = gpu.span_alloc(name, "", file!(), line!()) else { break };
        span.end_zone();
        span.upload_timestamp_start(at);
        at += nanoseconds(*ms);
        span.upload_timestamp_end(at);
    }
    Client::start().frame_mark();
}
