//! Some blocks on the device, on their way down the rows.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use wgpu::{BufferUsages, SubmissionIndex};

use super::block::{DeviceLanes, Widths};
use super::device::DISPATCH_BYTES;
use super::leaps::rows_to_leap;
use super::pace::{Dispatch, Pace};
use super::sample::{Sample, mismatch};
use super::{BLOCK_LANES, Goals};
use crate::Result;
use crate::simd::Level;
use crate::steps::kernel::Hit;

/// One slice runs while the next waits in the queue.
const SLICES_SENT: usize = 2;

pub(super) enum BatchResult {
    /// Sorted, and checked on a sample.
    Hits(Vec<Hit>),
    /// The hits did not fit, so those that did are of no use.
    Overflow,
}

struct Slice {
    submission: SubmissionIndex,
    sent: Instant,
    weight: u64,
}

pub(super) struct DeviceBatch {
    pub blocks: Vec<DeviceLanes>,
    widths: Widths,
    pace: Pace,
    sample: Sample,
    slices: VecDeque<Slice>,
    steps: wgpu::Buffer,
    positions: wgpu::Buffer,
    least: wgpu::Buffer,
    hits: wgpu::Buffer,
    /// After the last slice, a copy of `hits` and then of the sample's positions.
    results: wgpu::Buffer,
    /// Says when `results` can be read.
    mapping: Option<Receiver<std::result::Result<(), wgpu::BufferAsyncError>>>,
}

impl DeviceBatch {
    /// Every lane starts at position 0 in `row`. There is room for `capacity` hits.
    pub fn new(
        blocks: Vec<DeviceLanes>,
        goals: &Goals,
        level: Level,
        row: u64,
        capacity: usize,
        may_leap: bool,
    ) -> Result<Self> {
        let gpu = &goals.gpu;
        let widths = Widths::of(&blocks);
        let sample = Sample::new(&blocks, goals, level, row);
        let copied = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let hit_bytes = 8 * (1 + capacity as u64);
        let least_bytes = 4 * if goals.first_only { goals.cases.into() } else { 1 };
        let result_bytes = hit_bytes + 4 * sample.slots.len() as u64;
        let leap_rows = if may_leap { rows_to_leap(&blocks) } else { 0..0 };
        Ok(Self {
            steps: gpu.upload(&widths.encode(&blocks), BufferUsages::STORAGE)?,
            positions: gpu.buffer((4 * BLOCK_LANES * blocks.len()) as u64, copied)?,
            least: gpu.buffer(least_bytes, BufferUsages::STORAGE)?,
            hits: gpu.buffer(hit_bytes, copied)?,
            results: gpu.buffer(result_bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?,
            mapping: None,
            slices: VecDeque::new(),
            pace: Pace::new(widths, row, leap_rows, gpu.kind),
            blocks,
            widths,
            sample,
        })
    }

    /// Keeps the device busy until the batch is done, or until `deadline`.
    pub fn advance(&mut self, goals: &Goals, deadline: Instant) -> Result<Option<BatchResult>> {
        let patience = || deadline.saturating_duration_since(Instant::now());
        loop {
            while self.slices.len() < SLICES_SENT && !self.pace.is_at_end(&goals.targets) {
                self.send_slice(goals)?;
            }
            self.sample.advance_to(self.pace.row, goals);
            let Some(slice) = self.slices.front() else { return self.read(goals, patience()) };
            let was_awaited = !goals.gpu.wait(&slice.submission, Duration::ZERO)?;
            if patience().is_zero() || !goals.gpu.wait(&slice.submission, patience())? {
                return Ok(None);
            }
            self.pace.observe(slice.weight, slice.sent.elapsed(), was_awaited);
            self.slices.pop_front();
        }
    }

    fn send_slice(&mut self, goals: &Goals) -> Result<()> {
        let gpu = &goals.gpu;
        let (dispatches, weight) = self.pace.next_slice(&goals.targets);
        let alignment = gpu.device.limits().min_uniform_buffer_offset_alignment;
        let spacing = (DISPATCH_BYTES as u32).next_multiple_of(alignment);
        let bindings = self.bind(goals, &dispatches, spacing)?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (index, dispatch) in (0..).zip(&dispatches) {
            pass.set_pipeline(if dispatch.reach.is_some() { gpu.leap() } else { &gpu.sweep });
            pass.set_bind_group(0, &bindings, &[index * spacing]);
            pass.dispatch_workgroups(self.blocks.len() as u32, 1, 1);
        }
        drop(pass);

        if self.pace.is_at_end(&goals.targets) {
            let (slots, hit_bytes) = (&self.sample.slots, self.hits.size());
            let (from, bytes) = (4 * slots.start as u64, 4 * slots.len() as u64);
            encoder.copy_buffer_to_buffer(&self.hits, 0, &self.results, 0, hit_bytes);
            encoder.copy_buffer_to_buffer(&self.positions, from, &self.results, hit_bytes, bytes);
            let (sender, receiver) = channel();
            encoder.map_buffer_on_submit(&self.results, wgpu::MapMode::Read, .., move |mapped| {
                // Nobody is listening if the search was dropped.
                let _ = sender.send(mapped);
            });
            self.mapping = Some(receiver);
        }
        let sent = Instant::now();
        let submission = gpu.queue.submit([encoder.finish()]);
        let submission = submission.ok_or_else(|| gpu.fail("it takes no more work"))?;
        self.slices.push_back(Slice { submission, sent, weight });
        Ok(())
    }

    /// The shader's variables, with each of `dispatches` at a multiple of `spacing` bytes.
    fn bind(
        &self,
        goals: &Goals,
        dispatches: &[Dispatch],
        spacing: u32,
    ) -> Result<wgpu::BindGroup> {
        let mut words = Vec::new();
        for Dispatch { above, first_row, last_row, targets, reach } in dispatches {
            words.extend([*above, *first_row, *last_row].map(|row| row as u32));
            words.extend([targets.start as u32, targets.end as u32]);
            words.extend([self.widths.step, self.widths.stride, goals.first_only.into()]);
            words.push(reach.unwrap_or(0) as u32);
            words.resize(words.len().next_multiple_of(spacing as usize / 4), 0);
        }
        let uniforms = goals.gpu.upload(&words, BufferUsages::UNIFORM)?;
        let size = wgpu::BufferSize::new(DISPATCH_BYTES);
        let dispatch = wgpu::BufferBinding { buffer: &uniforms, offset: 0, size };
        let Self { steps, positions, least, hits, .. } = self;
        let storage = [steps, &goals.target_buffer, &goals.open_buffer, positions, least, hits];
        let resources = std::iter::once(wgpu::BindingResource::Buffer(dispatch))
            .chain(storage.map(wgpu::Buffer::as_entire_binding));
        let entries = (0..).zip(resources);
        let entries = entries.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        Ok(goals.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &goals.gpu.layout,
            entries: &Vec::from_iter(entries),
        }))
    }

    fn read(&self, goals: &Goals, patience: Duration) -> Result<Option<BatchResult>> {
        let gpu = &goals.gpu;
        let mapping = self.mapping.as_ref().expect("the last slice asks for its results");
        // The callback runs on whichever thread polls, which may have been before it was asked for.
        gpu.device.poll(wgpu::PollType::Poll).map_err(|cause| gpu.fail(cause))?;
        match mapping.recv_timeout(patience) {
            Ok(mapped) => mapped.map_err(|cause| gpu.fail(cause))?,
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => return Err(gpu.fail("it sent no results")),
        }
        let view = self.results.get_mapped_range(..).map_err(|cause| gpu.fail(cause))?;
        let words: &[u32] = bytemuck::cast_slice(&view[..]);
        let (list, positions) = words[2..].split_at(words.len() - 2 - self.sample.slots.len());
        let Some(list) = list.get(..2 * words[0] as usize) else {
            return Ok(Some(BatchResult::Overflow));
        };
        let pairs = list.as_chunks().0.iter();
        let mut hits = Vec::from_iter(pairs.map(|&[case, lane]| Hit { case, lane }));
        let (first, last) = (&self.blocks[0], &self.blocks[self.blocks.len() - 1]);
        let lanes = first.first_lane..last.lanes().end;
        if hits.iter().any(|hit| hit.case >= goals.cases || !lanes.contains(&hit.lane)) {
            return Err(mismatch(gpu, "which steps and seats were asked for"));
        }
        hits.sort_unstable();
        if goals.first_only {
            hits.dedup_by_key(|hit| hit.case);
        }
        self.sample.check(positions, &hits, goals)?;
        Ok(Some(BatchResult::Hits(hits)))
    }
}
