//! Spreads a batch over threads.
//!
//! The calling thread fetches a block of samples, cuts it into jobs, and works on them until the
//! other threads are about to run short. A block is small enough to stay in the cache from its
//! fetching to its release. Each sample's counts have their own place, so no schedule moves a bit.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::num::NonZero;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, Scope};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, unbounded};

use crate::context::Coming;
use crate::normalize::Joined;
use crate::watch::PATIENCE;
use crate::{Batch, Error, Interrupted, Metric, Samples, Scorer, Shape};

/// The work, in about nanoseconds, after which a job that threads share takes no further sample.
const JOB_WORK: f64 = 32_000.0;
/// The characters of a job where one thread has nothing to balance. They bound its memory.
const LONE_JOB_SIZE: usize = 1 << 18;
/// The work, in about nanoseconds, that pays for starting a thread.
const WORK_PER_THREAD: f64 = 200_000.0;
/// The jobs left waiting for each other thread while the next block is fetched.
const BACKLOG: usize = 4;

/// Some samples, with whatever keeps their texts alive.
pub trait Block: Send + Sync {
    fn samples(&self) -> Samples<'_>;

    /// The number of texts plus the number of their characters.
    fn size(&self) -> usize {
        self.samples().size()
    }

    /// Memory in which two-byte predictions, and references, lie back to back.
    #[doc(hidden)]
    fn joined(&self) -> [&[u16]; 2] {
        [&[]; 2]
    }

    /// Addresses in the next block that are worth fetching meanwhile. They are never read.
    #[doc(hidden)]
    fn coming(&self) -> &[*const u8] {
        &[]
    }
}

/// Hands out a batch block by block, on the calling thread.
pub trait Source {
    type Block: Block;
    type Error: From<Error>;

    /// The samples after the last block's, or `None` at the end.
    fn fetch(&mut self) -> Result<Option<Self::Block>, Self::Error>;

    /// Takes back a block that has been scored.
    fn take_back(&mut self, _block: Self::Block) {}
}

impl Block for &Batch<'_> {
    fn samples(&self) -> Samples<'_> {
        Batch::samples(self)
    }
}

impl<B: Block> Source for Option<B> {
    type Block = B;
    type Error = Error;

    fn fetch(&mut self) -> Result<Option<B>, Error> {
        Ok(self.take())
    }
}

struct Job<'a, B> {
    block: Arc<B>,
    range: Range<usize>,
    counts: &'a mut [f64],
    work: f64,
}

impl<'a, B: Block> Job<'a, B> {
    /// Cuts a block into jobs, each with its part of `counts`.
    fn cut(block: &Arc<B>, width: usize, is_alone: bool, counts: &mut &'a mut [f64]) -> Vec<Self> {
        let work_per_character =
            |size: usize, count: usize| 1.0 + size as f64 / count as f64 / 1024.0;
        let (samples, mut left, mut start, mut jobs) =
            (block.samples(), block.size(), 0, Vec::new());
        let most = match is_alone {
            true => LONE_JOB_SIZE,
            false => (JOB_WORK / work_per_character(left, samples.len())) as usize,
        };
        while start < samples.len() {
            let rest = samples.slice(start..samples.len());
            let (count, size) = if left <= most { (rest.len(), left) } else { rest.reaching(most) };
            let (range, work) =
                (start..start + count, size as f64 * work_per_character(size, count));
            left = left.saturating_sub(size);
            let counts = counts.split_off_mut(..count * width).expect("a place for each sample");
            jobs.push(Self { block: Arc::clone(block), range, counts, work });
            start += count;
        }
        jobs
    }

    /// Refuses the first sample that cannot be scored. `done` samples precede the block.
    fn check(&self, scorer: &mut Scorer, metric: &dyn Metric, done: usize) -> Result<(), Error> {
        let samples = self.block.samples().slice(self.range.clone());
        if let Some((index, problem)) = metric.first_problem(samples, self.block.size()) {
            return Err(Error::Sample { index: done + self.range.start + index, problem });
        }
        Ok(scorer.engine.watch.tick(self.work as usize / 16)?)
    }

    fn run(self, scorer: &mut Scorer, metric: &dyn Metric) -> Result<(), Interrupted> {
        let (samples, mut cx) = (self.block.samples(), scorer.resume());
        cx.coming = Coming(self.block.coming().get(2 * self.range.start..).unwrap_or(&[]));
        cx.joined = Joined::new(self.block.joined(), cx.arena);
        metric.count_all(&mut cx, samples.slice(self.range), self.counts)
    }
}

/// The queue of jobs, and the threads that take from it beside the calling one.
struct Crew<'scope, 'env, B> {
    scope: &'scope Scope<'scope, 'env>,
    metric: &'env dyn Metric,
    queue: Sender<Job<'env, B>>,
    jobs: Receiver<Job<'env, B>>,
    /// A thread sends its working memory here as it ends.
    leaving: Sender<Scorer>,
    threads: usize,
    workers: Option<NonZero<usize>>,
}

impl<'env, B: Block + 'env> Crew<'_, 'env, B> {
    /// Starts threads until `wanted` are at work, as far as allowed.
    fn grow(&mut self, wanted: usize, leader: &mut Scorer) {
        while self.threads < wanted
            && self.threads < self.workers.get_or_insert_with(allowed_cores).get()
        {
            let (jobs, leaving, metric) = (self.jobs.clone(), self.leaving.clone(), self.metric);
            let mut helper =
                leader.helpers.pop().unwrap_or_else(|| Scorer::with_level(leader.level));
            helper.engine.watch.stopped = Arc::clone(&leader.engine.watch.stopped);
            // Where no thread can start, the calling one does the work.
            _ = thread::Builder::new().spawn_scoped(self.scope, move || {
                _ = jobs.iter().try_for_each(|job| job.run(&mut helper, metric));
                _ = leaving.send(helper);
            });
            self.threads += 1;
        }
    }

    /// Fetches every block, and works until no job is waiting. `blocks` holds those in use.
    fn lead<S: Source<Block = B>>(
        mut self,
        leader: &mut Scorer,
        source: &mut S,
        blocks: &mut VecDeque<Arc<B>>,
        mut counts: &'env mut [f64],
    ) -> Result<(), S::Error> {
        let (all, mut done) = (counts.len() / self.metric.width(), 0);
        // Lists stay in small jobs: their pairs take memory.
        let is_alone = self.workers == NonZero::new(1) && self.metric.shape() != Shape::List;
        while let Some(block) = source.fetch()? {
            blocks.push_back(Arc::new(block));
            let block = &blocks[blocks.len() - 1];
            let mut jobs = Job::cut(block, self.metric.width(), is_alone, &mut counts);
            jobs.iter().try_for_each(|job| job.check(leader, self.metric, done))?;
            jobs.sort_by_key(|job| Reverse((job.work / WORK_PER_THREAD) as u64));
            let blocks_left = (all - done) as f64 / block.samples().len() as f64;
            let paid_for = jobs.iter().map(|job| job.work).sum::<f64>() / WORK_PER_THREAD;
            let wanted = paid_for.min(jobs.len() as f64) * blocks_left;
            done += block.samples().len();
            jobs.into_iter().for_each(|job| _ = self.queue.send(job));
            self.grow(wanted as usize, leader);

            let backlog = if done < all { BACKLOG * (self.threads - 1) } else { 0 };
            while self.jobs.len() > backlog
                && let Ok(job) = self.jobs.try_recv()
            {
                job.run(leader, self.metric).map_err(Error::from)?;
            }
            while let Some(block) = blocks.pop_front_if(|block| Arc::strong_count(block) == 1) {
                Arc::into_inner(block).into_iter().for_each(|block| source.take_back(block));
            }
        }
        Ok(())
    }
}

impl Scorer {
    /// Scores all that `source` hands out. `counts` holds [`Metric::width`] zeros for each sample.
    pub fn stream<S: Source>(
        &mut self,
        metric: &dyn Metric,
        source: &mut S,
        workers: Option<NonZero<usize>>,
        counts: &mut [f64],
    ) -> Result<(), S::Error> {
        self.engine.watch.restart();
        let mut blocks = VecDeque::new();
        let result = thread::scope(|scope| {
            let ((queue, jobs), (leaving, left)) = (unbounded(), unbounded());
            let crew = Crew { scope, metric, queue, jobs, leaving, threads: 1, workers };
            let result = crew.lead(self, source, &mut blocks, counts);
            self.engine.watch.stopped.fetch_or(result.is_err(), Relaxed);
            result.and(self.wait(&left).map_err(|_| Error::Interrupted.into()))
        });
        blocks.into_iter().filter_map(Arc::into_inner).for_each(|block| source.take_back(block));
        result
    }

    /// Waits until every other thread has left.
    fn wait(&mut self, left: &Receiver<Scorer>) -> Result<(), Interrupted> {
        let mut result = Ok(());
        loop {
            match left.recv_timeout(PATIENCE) {
                Ok(helper) => self.helpers.push(helper),
                Err(RecvTimeoutError::Timeout) => result = self.engine.watch.look(),
                Err(RecvTimeoutError::Disconnected) => return result,
            }
        }
    }
}

fn allowed_cores() -> NonZero<usize> {
    thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN)
}
