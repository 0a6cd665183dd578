//! Makes and fills buffers and images on a thread of its own, so that frames go on while a scene arrives.

use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;

use super::{Courier, Frame};
use crate::gpu::Gpu;
use crate::{Error, Result};

/// A frame waits for this many bytes, about a millisecond's worth, so that small changes show at once.
const BRIEF_BYTES: u64 = 8 << 20;
/// Making a buffer takes about as long as copying this many bytes.
const LEAST_JOB_BYTES: u64 = 16 << 10;

type Work = Box<dyn FnOnce(&mut Courier) -> Result<()> + Send>;

/// What an upload makes. Dropping it cancels an upload that has not begun.
pub struct Arrival<T>(Arc<OnceLock<T>>);

impl<T> Arrival<T> {
    /// Present once the GPU has finished the copies, so any frame may use it. Uploads arrive in order.
    pub fn get(&self) -> Option<&T> {
        self.0.get()
    }
}

/// Joins its thread when dropped.
struct Worker(Option<JoinHandle<()>>);

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.0.take().map(JoinHandle::join);
    }
}

pub struct Uploader {
    /// Each with its bytes. It drops before the worker, which ends when this closes.
    jobs: Sender<(u64, Work)>,
    /// The bytes of each job that has arrived, and last the error that ended the worker.
    receipts: Receiver<Result<u64>>,
    outstanding_bytes: u64,
    _worker: Worker,
}

fn serve(gpu: &Arc<Gpu>, jobs: &Receiver<(u64, Work)>, receipts: &Sender<Result<u64>>) -> Result<()> {
    let mut courier = Courier::new(gpu)?;
    for first in jobs {
        for (bytes, work) in std::iter::once(first).chain(jobs.try_iter()) {
            work(&mut courier)?;
            let receipts = receipts.clone();
            courier.afterwards(move || _ = receipts.send(Ok(bytes)));
        }
        courier.finish()?;
    }
    Ok(())
}

impl Uploader {
    pub fn new(gpu: &Arc<Gpu>) -> Self {
        let (gpu, (jobs, waiting), (receipt, receipts)) = (gpu.clone(), channel(), channel());
        let thread = std::thread::spawn(move || {
            if let Err(error) = serve(&gpu, &waiting, &receipt) {
                _ = receipt.send(Err(error));
            }
        });
        Self { jobs, receipts, outstanding_bytes: 0, _worker: Worker(Some(thread)) }
    }

    /// Queues work that takes about as long as copying that many bytes.
    pub fn start<T: Send + Sync + 'static>(
        &mut self,
        bytes: u64,
        make: impl FnOnce(&mut Courier) -> Result<T> + Send + 'static,
    ) -> Arrival<T> {
        let arrival = Arrival(Arc::new(OnceLock::new()));
        let wanted = Arc::downgrade(&arrival.0);
        let work = move |courier: &mut Courier| {
            if wanted.strong_count() > 0 {
                let made = make(courier)?;
                courier.afterwards(move || _ = wanted.upgrade().map(|place| place.set(made)));
            }
            Ok(())
        };
        let bytes = bytes.max(LEAST_JOB_BYTES);
        self.outstanding_bytes += bytes;
        // A worker that has ended has left its error for `catch_up`.
        _ = self.jobs.send((bytes, Box::new(work)));
        arrival
    }

    /// Waits for all uploads if little is left or nobody is watching. It fails if one has, and then no
    /// more arrive.
    pub fn catch_up(&mut self, frame: &Frame) -> Result<()> {
        while self.outstanding_bytes > 0 {
            let waits = frame.may_wait || self.outstanding_bytes <= BRIEF_BYTES;
            match if waits { self.receipts.recv().map_err(Into::into) } else { self.receipts.try_recv() } {
                Ok(bytes) => self.outstanding_bytes -= bytes?,
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return Err(Error::UploadsStopped),
            }
        }
        Ok(())
    }
}
