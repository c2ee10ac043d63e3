//! Finding an adapter, and turning whatever goes wrong with it into an error.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once, OnceLock, PoisonError, RwLock};
use std::time::Duration;

use wgpu::util::DeviceExt;
use wgpu::{BufferBindingType, BufferUsages, DeviceType};

use super::{LEAST_ORDER, TEAM, THREADS};
use crate::{Error, Result};

/// The environment variable that picks an adapter, by its number or a part of its name.
const CHOOSER: &str = "JOSEPHUS_GPU";

/// The value of [`CHOOSER`] that takes a GPU only if no other can be seen.
const ONLY: &str = "only";

const SHADER: &str = concat!(include_str!("sweep.wgsl"), include_str!("leap.wgsl"));

/// The size of `Dispatch` in the shader, rounded up to 16 bytes.
pub(super) const DISPATCH_BYTES: u64 = 48;

/// Far longer than the slices that can be queued, unless the device hangs.
const DRAINING_TIME: Duration = Duration::from_secs(2);

static SHARED: OnceLock<Result<Arc<Gpu>>> = OnceLock::new();

thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });

thread_local!(static STAND_IN: std::cell::RefCell<Option<Arc<Gpu>>> = Default::default());

/// The sorts of adapter, the most welcome first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AdapterKind {
    Discrete,
    Integrated,
    /// Virtual, or of a sort that the driver does not tell.
    Unknown,
    /// Not a GPU: a driver that runs shaders on the processor.
    Software,
}

impl AdapterKind {
    fn of(adapter: &wgpu::AdapterInfo) -> Self {
        match adapter.device_type {
            DeviceType::DiscreteGpu => Self::Discrete,
            DeviceType::IntegratedGpu => Self::Integrated,
            DeviceType::VirtualGpu | DeviceType::Other => Self::Unknown,
            DeviceType::Cpu => Self::Software,
        }
    }
}

/// An open device, with the shader compiled for it.
pub struct Gpu {
    pub kind: AdapterKind,
    /// The adapter's name, its interface and its kind.
    pub name: String,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) layout: wgpu::BindGroupLayout,
    module: wgpu::ShaderModule,
    pub(super) sweep: wgpu::ComputePipeline,
    /// Compiled on first use, so that a run that sweeps does not wait for it or depend on it.
    leap: OnceLock<wgpu::ComputePipeline>,
    /// The first thing that went wrong. Nothing read from the device after it can be trusted.
    fault: Arc<OnceLock<String>>,
    /// Read by each thread that is using the device.
    users: RwLock<()>,
}

impl Gpu {
    /// The one device of this process, opened on first use.
    pub fn shared() -> Result<Arc<Self>> {
        if let Some(gpu) = STAND_IN.with_borrow(Clone::clone) {
            return Ok(gpu);
        }
        SHARED.get_or_init(|| Self::open().map(Arc::new)).clone()
    }

    /// Ends all use of the shared device, and waits until it is idle. Workers may outlive their
    /// table, and a driver that is unloaded in the middle of its work takes the process down.
    pub fn close_shared() {
        if let Some(Ok(gpu)) = SHARED.get() {
            gpu.fail("it is closed");
            let _alone = gpu.users.write();
            let all = wgpu::PollType::Wait { submission_index: None, timeout: Some(DRAINING_TIME) };
            // Nothing more is asked of it, so its faults no longer matter.
            let _ = catch(|| gpu.device.poll(all));
        }
    }

    pub fn open() -> Result<Self> {
        Self::open_with(SHADER)
    }

    /// A device that runs the shader with `right` replaced by `wrong`, as a faulty compiler might.
    pub fn miscompiled(right: &str, wrong: &str) -> Self {
        assert!(SHADER.contains(right));
        Self::open_with(&SHADER.replace(right, wrong)).unwrap()
    }

    fn open_with(shader: &str) -> Result<Self> {
        let gpu = catch(|| Self::on(&choose_adapter()?, shader)).map_err(|cause| {
            Error::unfinished(format!("the GPU's driver failed to start: {cause}"))
        })??;
        gpu.ensure_sound()?;
        Ok(gpu)
    }

    fn on(adapter: &wgpu::Adapter, shader: &str) -> Result<Self> {
        let info = adapter.get_info();
        let name = describe(&info);
        let wishes =
            wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wishes))
            .map_err(|cause| Error::unfinished(format!("cannot open {name}: {cause}")))?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&fault), Arc::clone(&fault));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        device.set_device_lost_callback(move |reason, message| {
            on_loss.get_or_init(|| format!("the device was lost ({reason:?}) {message}"));
        });
        let (layout, module) = compile(&device, shader);
        let (sweep, leap) = (pipeline(&device, &layout, &module, "sweep"), OnceLock::new());
        let (kind, users) = (AdapterKind::of(&info), RwLock::new(()));
        Ok(Self { kind, name, device, queue, layout, module, sweep, leap, fault, users })
    }

    pub(super) fn leap(&self) -> &wgpu::ComputePipeline {
        self.leap.get_or_init(|| pipeline(&self.device, &self.layout, &self.module, "leaps"))
    }

    /// Runs `work`, whose result counts only if the device was sound to the end. wgpu reports some
    /// faults to a callback and others, such as a loss while waiting, by a panic.
    pub(super) fn guard<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let _using = self.users.read().unwrap_or_else(PoisonError::into_inner);
        self.ensure_sound()?;
        let outcome = catch(work).unwrap_or_else(|cause| Err(self.fail(cause)));
        self.ensure_sound().and(outcome)
    }

    fn ensure_sound(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |cause| Err(self.fail(cause)))
    }

    /// Gives up on the device. The error names its first fault.
    pub(super) fn fail(&self, cause: impl std::fmt::Display) -> Error {
        let cause = self.fault.get_or_init(|| cause.to_string());
        let cause = Vec::from_iter(cause.split_whitespace()).join(" ");
        Error::unfinished(format!("{} failed: {cause}; try again, or use --device cpu", self.name))
    }

    /// Whether `submission` is done within `patience`.
    pub(super) fn wait(
        &self,
        submission: &wgpu::SubmissionIndex,
        patience: Duration,
    ) -> Result<bool> {
        let submission_index = Some(submission.clone());
        match self.device.poll(wgpu::PollType::Wait { submission_index, timeout: Some(patience) }) {
            Ok(_) => Ok(true),
            Err(wgpu::PollError::Timeout) => Ok(false),
            Err(cause) => Err(self.fail(cause)),
        }
    }

    /// A buffer of zeros.
    pub(super) fn buffer(&self, bytes: u64, usage: BufferUsages) -> Result<wgpu::Buffer> {
        self.ensure_room(bytes)?;
        let wishes =
            wgpu::BufferDescriptor { label: None, size: bytes, usage, mapped_at_creation: false };
        Ok(self.device.create_buffer(&wishes))
    }

    pub(super) fn upload(&self, words: &[u32], usage: BufferUsages) -> Result<wgpu::Buffer> {
        let contents: &[u8] = bytemuck::cast_slice(words);
        self.ensure_room(contents.len() as u64)?;
        let wishes = wgpu::util::BufferInitDescriptor { label: None, contents, usage };
        Ok(self.device.create_buffer_init(&wishes))
    }

    fn ensure_room(&self, bytes: u64) -> Result<()> {
        let limits = self.device.limits();
        let most = limits.max_buffer_size.min(limits.max_storage_buffer_binding_size);
        if bytes > most {
            return Err(Error::unfinished(format!(
                "this search needs a buffer of {} MiB, and {} allows {} MiB; ask for fewer circles at a time, or use --device cpu",
                bytes.div_ceil(1 << 20),
                self.name,
                most >> 20
            )));
        }
        Ok(())
    }

    /// Takes the place of the shared device on this thread, during `work`.
    pub fn stand_in<T>(self: &Arc<Self>, work: impl FnOnce() -> T) -> T {
        STAND_IN.set(Some(Arc::clone(self)));
        let outcome = work();
        STAND_IN.set(None);
        outcome
    }

    /// Takes the device away, as a driver's reset does.
    pub fn lose(&self) {
        self.device.destroy();
    }
}

fn describe(adapter: &wgpu::AdapterInfo) -> String {
    let kind = match AdapterKind::of(adapter) {
        AdapterKind::Discrete => "discrete GPU",
        AdapterKind::Integrated => "integrated GPU",
        AdapterKind::Unknown => "virtual or unknown adapter",
        AdapterKind::Software => "software adapter",
    };
    format!("{} [{:?}, {kind}]", adapter.name, adapter.backend)
}

fn choose_adapter() -> Result<wgpu::Adapter> {
    // A debug build would otherwise load the validation layers, which write to standard output.
    let flags = wgpu::InstanceFlags::empty();
    let plain = wgpu::InstanceDescriptor::new_without_display_handle();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { flags, ..plain }.with_env());
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    if adapters.is_empty() {
        return Err(Error::unfinished(
            "no GPU adapter was found; install the Vulkan, Metal or DX12 driver of your GPU, or use --device cpu",
        ));
    }
    adapters.sort_by_key(|adapter| AdapterKind::of(&adapter.get_info()));
    let infos = Vec::from_iter(adapters.iter().map(wgpu::Adapter::get_info));
    // The PCI address tells cards of one model apart, whatever order the driver lists them in.
    let names = Vec::from_iter(infos.iter().map(|info| match info.device_pci_bus_id.as_str() {
        "" => describe(info),
        address => format!("{} at {address}", describe(info)),
    }));
    let wanted = std::env::var_os(CHOOSER).unwrap_or_default();
    let position = match &*wanted.to_string_lossy() {
        ONLY => position_of_only_gpu(&Vec::from_iter(infos.iter().map(AdapterKind::of)), &names),
        wanted => position_of(wanted, &names),
    };
    Ok(adapters.swap_remove(position?))
}

pub(super) fn position_of_only_gpu(kinds: &[AdapterKind], names: &[String]) -> Result<usize> {
    match Vec::from_iter((0..kinds.len()).filter(|&at| kinds[at] != AdapterKind::Software))[..] {
        [position] => Ok(position),
        ref gpus => Err(Error::unfinished(format!(
            "{CHOOSER}={ONLY} needs exactly one GPU adapter in sight, and there are {}; hide the others, or name one of these:{}",
            gpus.len(),
            numbered(names)
        ))),
    }
}

fn numbered(names: &[String]) -> String {
    (1..).zip(names).map(|(number, name)| format!("\n  {number}: {name}")).collect()
}

/// Which of `names` is meant by a number from 1, or by a part of a name.
pub(super) fn position_of(wanted: &str, names: &[String]) -> Result<usize> {
    let number = wanted.parse::<usize>().ok();
    let part = wanted.to_lowercase();
    let position = match number {
        // Larger numbers are models, such as 4090.
        Some(number @ ..100) => number.checked_sub(1).filter(|&index| index < names.len()),
        _ => names.iter().position(|name| name.to_lowercase().contains(&part)),
    };
    position.ok_or_else(|| {
        Error::unfinished(format!(
            "{CHOOSER}={wanted} names no GPU adapter; give the number, or a part of the name, of one of these:{}",
            numbered(names)
        ))
    })
}

fn compile(device: &wgpu::Device, shader: &str) -> (wgpu::BindGroupLayout, wgpu::ShaderModule) {
    let source = format!(
        "const THREADS = {THREADS}u; const TEAM = {TEAM}u; const LEAST_ORDER = {LEAST_ORDER}u;\n{shader}"
    );
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let entries = Vec::from_iter((0..7).map(|binding| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty: match binding {
                0 => BufferBindingType::Uniform,
                _ => BufferBindingType::Storage { read_only: binding <= 3 },
            },
            has_dynamic_offset: binding == 0,
            min_binding_size: None,
        },
        count: None,
    }));
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    });
    (layout, module)
}

fn pipeline(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    module: &wgpu::ShaderModule,
    entry_point: &str,
) -> wgpu::ComputePipeline {
    let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &[Some(layout)],
        immediate_size: 0,
    });
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&pipeline_layout),
        module,
        entry_point: Some(entry_point),
        compilation_options: Default::default(),
        cache: None,
    })
}

/// The result of `work`, or the message of its panic, which is not printed.
fn catch<T>(work: impl FnOnce() -> T) -> std::result::Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                usual(panic);
            }
        }));
    });
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    outcome.map_err(|panic| match panic.downcast::<String>() {
        Ok(message) => *message,
        Err(panic) => panic.downcast_ref::<&str>().unwrap_or(&"no cause given").to_string(),
    })
}
