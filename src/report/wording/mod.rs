//! Every sentence that a report holds, apart from a rule's own, and the masking of the values in them.

pub mod assumptions;
pub mod computed;
pub mod evidence;
pub mod load_plan;
mod masking;
pub mod reasons;
pub mod remedies;

pub use masking::Masking;
