//! What the device's memory is spent on, and how much there is.

use std::collections::HashMap;
use std::sync::PoisonError;

use ash::vk;

use super::Gpu;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MemoryUse {
    /// What this process may take of the device's own memory; all of it, if the driver does not say.
    pub budget_bytes: u64,
    /// A name, how many resources have it, and their bytes; the largest first. Numbered ones count together.
    pub resources: Vec<(String, u32, u64)>,
}

impl Gpu {
    pub fn memory_use(&self) -> MemoryUse {
        let report = self.allocator().lock().unwrap_or_else(PoisonError::into_inner).generate_report();
        let mut totals = HashMap::<&str, (u32, u64)>::new();
        for allocation in &report.allocations {
            let name = allocation.name.rsplit_once(' ').filter(|it| it.1.parse::<u64>().is_ok());
            let total = totals.entry(name.map_or(&allocation.name, |it| it.0)).or_default();
            *total = (total.0 + 1, total.1 + allocation.size);
        }
        let mut resources: Vec<(String, _, _)> =
            totals.into_iter().map(|(name, it)| (name.into(), it.0, it.1)).collect();
        resources.sort_by(|a, b| (b.2, &a.0).cmp(&(a.2, &b.0)));
        MemoryUse { budget_bytes: self.budget_bytes().min(self.memory_limit_bytes), resources }
    }

    fn budget_bytes(&self) -> u64 {
        let mut budget = vk::PhysicalDeviceMemoryBudgetPropertiesEXT::default();
        let mut properties = vk::PhysicalDeviceMemoryProperties2::default();
        // SAFETY: plain queries, and the budget is asked for only where the device has the extension.
        unsafe {
            let offered = self.instance().enumerate_device_extension_properties(self.physical_device());
            if offered
                .iter()
                .flatten()
                .any(|it| it.extension_name_as_c_str() == Ok(ash::ext::memory_budget::NAME))
            {
                properties = properties.push_next(&mut budget);
            }
            self.instance().get_physical_device_memory_properties2(self.physical_device(), &mut properties);
        }
        let memory = properties.memory_properties;
        let heaps = memory.memory_heaps_as_slice().iter().zip(budget.heap_budget);
        let own = heaps.filter(|(heap, _)| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
        own.map(|(heap, budget)| if budget > 0 { budget } else { heap.size }).max().unwrap_or(0)
    }
}
