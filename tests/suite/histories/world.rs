//! A made-up service, played day by day. It shares no code with the product: it writes each document, adds its
//! size to its key value, takes it away when it expires, and notes the most that any value ever holds.
//!
//! Documents are up to 2 MB, which scales the 20 GB limit down to between 9,000 and 90,000 of them.

use std::collections::HashMap;

use rand::RngExt;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::rngs::StdRng;

use crate::stories::{DAY, log_uniform};

/// This tenant is the newcomer or the importer, in a world that has one.
const GIANT: u32 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Twist {
    None,
    /// A tenant arrives shortly before the export, and takes this share of the writes from then on.
    Newcomer {
        days_before: u32,
        share: f64,
    },
    /// A tenant writes nothing but one import a week, of this share of a week's writes.
    Importer {
        share: f64,
    },
    /// Tenants and writes grow steadily until the export, and then stay as they are.
    RampUp,
}

#[derive(Debug)]
pub struct World {
    pub past_days: u32,
    pub horizon_days: u32,
    pub ttl_days: Option<u32>,
    pub document_bytes: usize,
    pub daily_documents: f64,
    pub twist: Twist,
    tenants: u32,
    zipf_exponent: f64,
    users_of_a_tenant: u32,
    longest_session: u32,
    /// The share of the sessions that have no cart, and so pile up under null.
    cartless_share: f64,
}

#[derive(Clone, Copy)]
pub struct Event {
    pub id: u32,
    pub tenant: u32,
    pub user: u32,
    pub session: u32,
    pub cart: Option<u32>,
    /// This is counted from the start of the history, which is a Wednesday, the first of January.
    pub second: i64,
}

impl Event {
    /// The multiplier is odd, so different numbers give different texts.
    pub fn id_text(&self) -> String {
        format!("{:08x}", self.id.wrapping_mul(0x9e37_79b1))
    }

    pub fn day(&self) -> u32 {
        (self.second / DAY) as u32
    }
}

impl World {
    pub fn new(rng: &mut StdRng) -> Self {
        let past_days = log_uniform(rng, 30.0, 730.0) as u32;
        let horizon_days = [90, 365, 1096, 1096][rng.random_range(0..4)];
        let twist = match rng.random_range(0..6) {
            0 => Twist::Newcomer {
                days_before: rng.random_range(2..=past_days / 6),
                share: rng.random_range(0.1..0.4),
            },
            1 => Twist::Importer { share: rng.random_range(0.05..0.3) },
            2 => Twist::RampUp,
            _ => Twist::None,
        };
        Self {
            past_days,
            horizon_days,
            ttl_days: rng.random_bool(0.25).then(|| log_uniform(rng, 7.0, 400.0) as u32),
            document_bytes: log_uniform(rng, 2e5, 2e6) as usize,
            daily_documents: log_uniform(rng, 1e5, 1.5e6) / f64::from(past_days + horizon_days),
            twist,
            tenants: log_uniform(rng, 5.0, 3000.0) as u32,
            zipf_exponent: rng.random_range(0.0..1.4),
            users_of_a_tenant: log_uniform(rng, 1.0, 300.0) as u32,
            longest_session: log_uniform(rng, 2.0, 40.0) as u32,
            cartless_share: if rng.random_bool(0.5) { log_uniform(rng, 0.01, 0.2) } else { 0.0 },
        }
    }

    /// Every event up to the horizon, day by day. Weekends have half the writes of a weekday.
    pub fn play(&self, rng: &mut StdRng) -> Vec<Event> {
        let weights = (1..=self.tenants).map(|rank| f64::from(rank).powf(-self.zipf_exponent));
        let tenants = WeightedIndex::new(weights).unwrap();
        let arrivals: Vec<f64> = (0..self.tenants).map(|_| rng.random()).collect();
        let mut events = Vec::new();
        for day in 0..self.past_days + self.horizon_days {
            let is_weekend = matches!(day % 7, 3 | 4);
            let documents = self.daily_documents * if is_weekend { 7.0 / 12.0 } else { 7.0 / 6.0 };
            let (giant_share, multiple) = match self.twist {
                Twist::Newcomer { days_before, share } if day + days_before >= self.past_days => (share, 1.0),
                Twist::Importer { share } if day % 7 == 0 => {
                    (6.0 * share / (1.0 + 5.0 * share), 1.0 + 5.0 * share)
                }
                Twist::Importer { share } => (0.0, 1.0 - share),
                _ => (0.0, 1.0),
            };
            let sessions = documents * multiple / (f64::from(self.longest_session + 1) / 2.0);
            for _ in 0..(sessions + rng.random::<f64>()) as u32 {
                let tenant = if rng.random_bool(giant_share) { GIANT } else { tenants.sample(rng) as u32 };
                let has_arrived = || arrivals[tenant as usize] * f64::from(self.past_days) <= f64::from(day);
                if self.twist != Twist::RampUp || has_arrived() {
                    self.add_session(tenant, day, rng, &mut events);
                }
            }
        }
        events
    }

    fn add_session(&self, tenant: u32, day: u32, rng: &mut StdRng, events: &mut Vec<Event>) {
        let session = events.len() as u32;
        let user = tenant * 1000 + rng.random_range(0..self.users_of_a_tenant);
        let cart = (!rng.random_bool(self.cartless_share)).then_some(session);
        let start = i64::from(day) * DAY + rng.random_range(0..DAY - 3600);
        for step in 0..rng.random_range(1..=self.longest_session) {
            let second = start + i64::from(step) * 30;
            events.push(Event { id: events.len() as u32, tenant, user, session, cart, second });
        }
    }

    /// The most documents that one value holds on any day from the load to the horizon. The load's documents all
    /// start their time to live on its day.
    pub fn most_documents(&self, events: &[Event], value_of: impl Fn(&Event) -> u64) -> u32 {
        let mut held = HashMap::<u64, u32>::new();
        let mut most = 0;
        let mut oldest = 0;
        let written_on = |event: &Event| event.day().max(self.past_days);
        for event in events {
            while self.ttl_days.is_some_and(|ttl| written_on(&events[oldest]) + ttl <= written_on(event)) {
                *held.get_mut(&value_of(&events[oldest])).unwrap() -= 1;
                oldest += 1;
            }
            let documents = held.entry(value_of(event)).or_default();
            *documents += 1;
            most = most.max(*documents);
        }
        most
    }
}
