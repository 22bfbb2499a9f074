//! What pkadvise is shown of a world: a part of its past, and the options that its owner could honestly give.

use std::sync::Arc;

use arrow_array::types::Int32Type;
use arrow_array::{ArrayRef, DictionaryArray, Int32Array, RecordBatch, StringArray};
use pkadvise::{Growth, Options, Path, Sampling, Size};
use rand::RngExt;
use rand::rngs::StdRng;

use super::world::{Event, Twist, World};
use crate::stories::{DAY, log_uniform, time};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum View {
    RandomRows,
    Window,
    WholeTenants,
}

impl View {
    /// No sample of some tenants can show a lone giant that is unlike all the rest, as the manual says.
    pub fn choose(world: &World, rng: &mut StdRng) -> Self {
        let has_lone_giant = matches!(world.twist, Twist::Newcomer { .. } | Twist::Importer { .. });
        match rng.random_range(0..5) {
            0 if !has_lone_giant => Self::WholeTenants,
            1 | 2 => Self::Window,
            _ => Self::RandomRows,
        }
    }

    pub fn draw(self, world: &World, past: &[Event], rng: &mut StdRng) -> Vec<Event> {
        let past = past.iter().copied();
        match self {
            Self::RandomRows => {
                let rate = (log_uniform(rng, 2000.0, 20_000.0) / past.len() as f64).min(0.5);
                past.filter(|_| rng.random_bool(rate)).collect()
            }
            Self::Window => {
                let days = rng.random_range(7..=28);
                past.filter(|event| event.day() + days >= world.past_days).collect()
            }
            Self::WholeTenants => {
                let one_in = rng.random_range(3..=10);
                let chosen = past.clone().nth(rng.random_range(0..past.len())).unwrap().tenant % one_in;
                past.filter(|event| event.tenant % one_in == chosen).collect()
            }
        }
    }

    /// Growth is left to the data, or stated, or follows from a peak of up to eight times the average writes.
    pub fn options(self, world: &World, past_documents: usize, rng: &mut StdRng) -> Options {
        let mut options = Options { threads: Some(1), ..Options::default() };
        options.workload.add_query("SELECT * FROM c WHERE c.tenantId = @tenant", 1.0).unwrap();
        let scenario = &mut options.scenario;
        scenario.size = Some(Size::Documents(past_documents as f64));
        scenario.sampling = match self {
            Self::RandomRows => Sampling::Random,
            Self::Window => Sampling::Window,
            Self::WholeTenants => Sampling::Groups(Path::top("tenantId")),
        };
        scenario.ttl_days = world.ttl_days.map(f64::from);
        scenario.horizon_days =
            (world.horizon_days < 1096 || rng.random()).then_some(world.horizon_days.into());
        match rng.random_range(0..3) {
            0 => scenario.growth = Some(Growth::Steady(world.daily_documents * world.document_bytes as f64)),
            1 => {
                let peak = world.daily_documents / DAY as f64 * log_uniform(rng, 1.0, 8.0);
                options.workload.add_writes(peak).unwrap();
            }
            _ => {}
        }
        options
    }
}

/// All the documents share one body, so that a table of terabytes takes a few megabytes.
pub fn table(events: &[Event], document_bytes: usize) -> RecordBatch {
    let column = |text: &dyn Fn(&Event) -> Option<String>| {
        Arc::new(StringArray::from_iter(events.iter().map(text))) as ArrayRef
    };
    let body = Arc::new(StringArray::from(vec!["x y ".repeat(document_bytes / 4)]));
    let bodies = DictionaryArray::<Int32Type>::new(Int32Array::from(vec![0; events.len()]), body);
    RecordBatch::try_from_iter([
        ("id", column(&|event| Some(event.id_text()))),
        ("tenantId", column(&|event| Some(format!("t{}", event.tenant)))),
        ("userId", column(&|event| Some(format!("u{}", event.user)))),
        ("sessionId", column(&|event| Some(format!("s{}", event.session)))),
        ("cartId", column(&|event| event.cart.map(|cart| format!("c{cart}")))),
        ("createdAt", column(&|event| Some(time(event.second)))),
        ("day", column(&|event| Some(time(event.second)[..10].into()))),
        ("month", column(&|event| Some(time(event.second)[..7].into()))),
        ("sprintId", column(&|event| Some(format!("sprint-{}", event.day() / 14)))),
        ("body", Arc::new(bodies)),
    ])
    .unwrap()
}
