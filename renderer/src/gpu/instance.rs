//! The Vulkan instance, and the validation messages that it collects.

use std::ffi::{CStr, c_void};

use ash::ext::debug_utils;
use ash::vk;
use parking_lot::Mutex;

use crate::{Error, GpuOptions, Result};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
/// A faulty pass repeats its errors on every frame.
const MOST_ERRORS: usize = 16;

type Errors = Mutex<Vec<String>>;

pub(super) struct Instance {
    pub raw: ash::Instance,
    /// Whether objects can be named and passes labelled.
    pub debug_utils: bool,
    messenger: Option<(debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    /// Boxed, because the messenger holds its address.
    errors: Box<Errors>,
    /// Last, because dropping it unloads the library.
    pub entry: ash::Entry,
}

impl Instance {
    pub fn new(options: &GpuOptions) -> Result<Self> {
        let validate = options.validate;
        // SAFETY: loading the system's Vulkan loader runs only its initialisers.
        let entry = unsafe { ash::Entry::load() }.map_err(|error| Error::NoVulkan(error.to_string()))?;
        // SAFETY: plain queries.
        let (layers, offered) = unsafe {
            (
                entry.enumerate_instance_layer_properties()?,
                entry.enumerate_instance_extension_properties(None)?,
            )
        };
        if validate && !layers.iter().any(|layer| layer.layer_name_as_c_str() == Ok(VALIDATION_LAYER)) {
            return Err(Error::NoValidationLayer);
        }
        let offers = |name: &CStr| offered.iter().any(|it| it.extension_name_as_c_str() == Ok(name));
        if let Some(name) = options.surface_extensions.iter().find(|name| !offers(name)) {
            let name = name.to_string_lossy();
            return Err(Error::NoDevice(format!(
                "no driver has {name} for this desktop's windows; install the GPU maker's, or the distribution's Mesa"
            )));
        }
        let debug_utils = validate || offers(debug_utils::NAME);
        let mut extensions: Vec<_> = options.surface_extensions.iter().map(|name| name.as_ptr()).collect();
        extensions.extend(debug_utils.then_some(debug_utils::NAME.as_ptr()));
        extensions.extend(validate.then_some(ash::ext::validation_features::NAME.as_ptr()));

        let application =
            vk::ApplicationInfo::default().application_name(c"Sconce").api_version(vk::API_VERSION_1_3);
        let layer_names = [VALIDATION_LAYER.as_ptr()];
        let mut checks = vec![vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        checks.extend(options.printf.then_some(vk::ValidationFeatureEnableEXT::DEBUG_PRINTF));
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        let errors = Box::<Errors>::default();
        // Without a listener from the start, the layer writes to standard output.
        let mut from_the_start = listener(&errors);
        let mut info = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .enabled_extension_names(&extensions);
        if validate {
            info =
                info.enabled_layer_names(&layer_names).push_next(&mut checks).push_next(&mut from_the_start);
        }
        // SAFETY: everything that `info` points to outlives the call.
        let raw = unsafe { entry.create_instance(&info, None) }.map_err(|error| match error {
            vk::Result::ERROR_INCOMPATIBLE_DRIVER => Error::NoDevice("no Vulkan driver is installed".into()),
            vk::Result::ERROR_LAYER_NOT_PRESENT => Error::NoValidationLayer,
            other => other.into(),
        })?;
        let mut instance = Self { raw, debug_utils, messenger: None, errors, entry };
        if validate {
            let utils = debug_utils::Instance::new(&instance.entry, &instance.raw);
            // SAFETY: `errors` outlives the messenger, which `drop` destroys first.
            let messenger = unsafe { utils.create_debug_utils_messenger(&listener(&instance.errors), None)? };
            instance.messenger = Some((utils, messenger));
        }
        Ok(instance)
    }

    pub fn take_errors(&self) -> Vec<String> {
        std::mem::take(&mut self.errors.lock())
    }
}

/// `errors` must outlive the instance.
fn listener(errors: &Errors) -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
    use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
    vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::ERROR | Severity::WARNING | Severity::INFO)
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
        .pfn_user_callback(Some(receive))
        .user_data(std::ptr::from_ref(errors).cast_mut().cast())
}

unsafe extern "system" fn receive(
    severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    errors: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid callback data, and `errors` is what `listener` registered.
    let (id, text, pass, errors) = unsafe {
        let data = &*data;
        let label = (data.cmd_buf_label_count > 0).then(|| &*data.p_cmd_buf_labels);
        let pass = label.and_then(|label| label.label_name_as_c_str());
        (data.message_id_name_as_c_str(), data.message_as_c_str(), pass, &*errors.cast::<Errors>())
    };
    let text = text.unwrap_or_default().to_string_lossy();
    let message =
        pass.map_or_else(|| text.to_string(), |pass| format!("in {}: {text}", pass.to_string_lossy()));
    if severity == vk::DebugUtilsMessageSeverityFlagsEXT::ERROR {
        let mut errors = errors.lock();
        if errors.len() < MOST_ERRORS {
            log::error!("{message}");
            errors.push(message);
        }
    } else if id.is_some_and(|id| id.to_bytes().ends_with(b"DEBUG-PRINTF")) {
        log::info!("{message}");
    } else {
        log::debug!("{message}");
    }
    vk::FALSE
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device that was made from this instance is already gone.
        unsafe {
            if let Some((utils, messenger)) = &self.messenger {
                utils.destroy_debug_utils_messenger(*messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}
