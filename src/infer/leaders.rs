//! Values that will take more of the writes to come than their share of the input suggests.

use super::spans::Span;
use super::{Inferences, Lifetime, Lifetimes, TimedRow, Timeline};
use crate::cosmos::limits::SYSTEM_PROPERTY_BYTES;
use crate::data::{Cell, Grouping, KeyValue, Level, Path, Value};
use crate::sketch::ByHash;
use crate::sketch::poisson::{self, CAUTIOUS_Z};
use crate::units::DAY_SECONDS;
use crate::workload::Busy;

/// The timeline is cut into this many stretches, and the last one is compared with the rest.
const STRETCHES: [usize; 5] = [4, 8, 16, 64, 256];
const LEAST_STRETCH_ROWS: usize = 24;
/// A share of the latest stretch is news only at this multiple of the value's share of the whole, and only if no
/// value has more of the whole than that.
const NEWSWORTHY_MULTIPLE: f64 = 1.25;
/// Where values come in bursts, every stretch has a leader. The latest one is more than a burst if it stands
/// out this many times as far as those of three earlier stretches in four.
const BEYOND_A_BURST: f64 = 3.0;

/// A value, or the levels of one that stand beside a calendar, and its share of the writes.
#[derive(Clone, Debug)]
pub struct Leader {
    pub value: KeyValue,
    pub lead: Lead,
    pub share: f64,
    /// Its share of the whole input.
    pub past_share: f64,
    /// How many sampled documents `share` rests on. It is `None` for a share that is certain.
    pub documents: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lead {
    /// It leads the input as a whole.
    Throughout,
    /// It leads the latest stretch, as a tenant that has just arrived does.
    Lately,
    /// The workload says that it is busy.
    Declared,
    /// It has the most documents whose own `ttl` outlasts the container's, and the share is of those alone.
    Unexpiring,
}

/// The commonest value of one stretch of time.
struct StretchLeader {
    hash: u64,
    rows: usize,
    /// Its share of the stretch, less its share of the whole.
    excess: f64,
}

impl Inferences {
    /// A lasting value that leads throughout is left out, because the tallies measure it better.
    pub fn leaders(&self, grouping: &Grouping, lifetimes: &Lifetimes, busy: &[Busy]) -> Vec<Leader> {
        let lifetime = lifetimes.overall;
        let is_bounded = lifetime == Lifetime::Bounded && !lifetimes.may_last;
        let is_calendar = matches!(lifetime, Lifetime::Calendar { .. });
        let levels = match self.passing_time().filter(|_| is_calendar) {
            Some(timeline) => self.split_calendar(grouping, timeline).others,
            None => grouping.levels().to_vec(),
        };
        if levels.is_empty() {
            let value = KeyValue { levels, values: Vec::new() };
            return vec![Leader {
                value,
                lead: Lead::Throughout,
                share: 1.0,
                past_share: 1.0,
                documents: None,
            }];
        }
        let mut leaders = Vec::from_iter(self.busiest_declared(&levels, busy).filter(|_| !is_bounded));
        let has_unique_level = self.has_unique_level(&levels);
        let Some(timeline) = self.passing_time().filter(|_| !has_unique_level) else { return leaders };

        let hashes = match is_calendar {
            true => self.lasting_hashes(&levels, timeline),
            false => self.sample.hashes(grouping),
        };
        let spans = Span::of_each(&hashes, timeline);
        let leader = |hash, rows: &[TimedRow], lead| {
            let (share, documents) = self.share_of(hash, &hashes, rows);
            let row = timeline.rows[spans[&hash].last].row;
            Leader {
                value: KeyValue { values: self.sample.values(&levels, row), levels: levels.clone() },
                lead,
                share,
                past_share: self.share_of(hash, &hashes, &timeline.rows).0,
                documents: Some(documents),
            }
        };
        if is_calendar {
            leaders.push(leader(self.heaviest(&hashes, &timeline.rows), &timeline.rows, Lead::Throughout));
        }
        let mut newcomers = newcomers(timeline, &hashes, &spans);
        if newcomers.is_empty() && levels.len() > 1 && !is_bounded {
            newcomers = self.parts_of_newcomers(&levels, &hashes, timeline);
        }
        let lately = newcomers
            .into_iter()
            .filter(|(hash, _)| !is_bounded || has_outgrown_the_rest(*hash, &spans))
            .map(|(hash, rows)| leader(hash, rows, Lead::Lately));
        leaders.extend(lately.max_by(|a, b| a.share.total_cmp(&b.share)));
        leaders
    }

    /// A document's own `ttl`, in seconds or -1 for never, overrules the container's. One that is longer is taken not to end.
    pub fn unexpiring_leader(&self, grouping: &Grouping, ttl_days: f64) -> Option<Leader> {
        let column =
            self.sample.column(&Path::top("ttl")).filter(|_| !self.has_unique_level(grouping.levels()))?;
        let outlasts = |cell: &&Cell| matches!(column.value(cell), Value::Number(seconds) if seconds == -1.0 || seconds > ttl_days * DAY_SECONDS);
        let rows = column.cells.iter().filter(outlasts).map(|cell| cell.row as usize);
        let commonest =
            self.sample.commonest_among(&self.sample.hashes(grouping), rows).into_iter().next()?;
        let all_bytes = self.sample.bytes();
        let (levels, share) = (grouping.levels().to_vec(), commonest.weight.bytes as f64 / all_bytes as f64);
        Some(Leader {
            value: KeyValue { values: self.sample.values(&levels, commonest.row), levels },
            lead: Lead::Unexpiring,
            share,
            past_share: share,
            documents: Some(commonest.weight.documents as f64),
        })
    }

    /// A new tenant stands out though none of its users or suffixes has the rows to. Its largest part then leads.
    fn parts_of_newcomers<'a>(
        &self,
        levels: &[Level],
        hashes: &[u64],
        timeline: &'a Timeline,
    ) -> Vec<(u64, &'a [TimedRow])> {
        let mut parts = Vec::new();
        for level in levels.iter().filter(|level| level.plain_path().is_some()) {
            let coarser = self.lasting_hashes(std::slice::from_ref(level), timeline);
            for (whole, stretch) in newcomers(timeline, &coarser, &Span::of_each(&coarser, timeline)) {
                let own = Vec::from_iter(stretch.iter().copied().filter(|timed| coarser[timed.row] == whole));
                parts.push((self.heaviest(hashes, &own), stretch));
            }
        }
        parts
    }

    /// The busiest declared value whose documents all agree on these levels, apart from a suffix, which divides it.
    pub(super) fn busiest_declared(&self, levels: &[Level], busy: &[Busy]) -> Option<Leader> {
        let suffixes = levels
            .iter()
            .map(|level| if let Level::Suffix(_, count) = level { f64::from(*count) } else { 1.0 });
        let busiest = busy
            .iter()
            .filter(|busy| {
                levels.iter().filter_map(Level::plain_path).all(|path| self.determines(&busy.path, path))
            })
            .filter(|busy| !self.is_unique(&busy.path))
            .max_by(|a, b| a.share.total_cmp(&b.share))?;
        let share = busiest.share / suffixes.product::<f64>();
        let value =
            KeyValue { levels: vec![Level::Path(busiest.path.clone())], values: vec![busiest.value.clone()] };
        let rows = self.rows_holding(busiest).len() as f64;
        let past_share = rows / self.sample.rows() as f64 * share / busiest.share;
        Some(Leader { value, lead: Lead::Declared, share, past_share, documents: None })
    }

    /// A row counts for its bytes and for about what the service adds to each document. Only ratios are taken.
    fn weight_of(&self, row: usize) -> u64 {
        let weight = self.sample.weights[row];
        weight.bytes + weight.documents * SYSTEM_PROPERTY_BYTES as u64
    }

    fn heaviest(&self, hashes: &[u64], rows: &[TimedRow]) -> u64 {
        let mut bytes = ByHash::<u64>::default();
        for timed in rows {
            *bytes.entry(hashes[timed.row]).or_default() += self.weight_of(timed.row);
        }
        bytes.into_iter().max_by_key(|&(hash, bytes)| (bytes, hash)).expect("a timeline has a row").0
    }

    /// A value's share of these rows' bytes, and how many of them are its own.
    fn share_of(&self, hash: u64, hashes: &[u64], rows: &[TimedRow]) -> (f64, f64) {
        let own = rows.iter().filter(|timed| hashes[timed.row] == hash);
        let own_bytes: u64 = own.clone().map(|timed| self.weight_of(timed.row)).sum();
        let all_bytes: u64 = rows.iter().map(|timed| self.weight_of(timed.row)).sum();
        (own_bytes as f64 / all_bytes as f64, own.count() as f64)
    }
}

fn newcomers<'a>(timeline: &'a Timeline, hashes: &[u64], spans: &ByHash<Span>) -> Vec<(u64, &'a [TimedRow])> {
    STRETCHES.into_iter().filter_map(|stretches| newcomer(timeline, hashes, spans, stretches)).collect()
}

/// The value that leads the last of some equal stretches beyond luck and beyond a burst, and that stretch.
fn newcomer<'a>(
    timeline: &'a Timeline,
    hashes: &[u64],
    spans: &ByHash<Span>,
    stretches: usize,
) -> Option<(u64, &'a [TimedRow])> {
    let all_rows = timeline.rows.len() as f64;
    let stretch_rows = Some(timeline.rows.len() / stretches).filter(|&rows| rows >= LEAST_STRETCH_ROWS)?;
    let mut leaders = timeline.rows.rchunks_exact(stretch_rows).map(|stretch| {
        let mut counts = ByHash::<usize>::with_capacity_and_hasher(stretch_rows, Default::default());
        for timed in stretch {
            *counts.entry(hashes[timed.row]).or_default() += 1;
        }
        let (hash, rows) =
            counts.into_iter().max_by_key(|&(hash, rows)| (rows, hash)).expect("a stretch has rows");
        StretchLeader {
            hash,
            rows,
            excess: rows as f64 / stretch_rows as f64 - spans[&hash].rows as f64 / all_rows,
        }
    });
    let latest = leaders.next()?;
    let top_share = spans.values().map(|span| span.rows).max()? as f64 / all_rows;
    let own_share = spans[&latest.hash].rows as f64 / all_rows;
    let least_share = poisson::lower(latest.rows as f64, CAUTIOUS_Z) / stretch_rows as f64;
    if least_share < NEWSWORTHY_MULTIPLE * own_share || (latest.rows as f64) < top_share * stretch_rows as f64
    {
        return None;
    }
    let mut earlier: Vec<f64> =
        leaders.skip_while(|leader| leader.hash == latest.hash).map(|leader| leader.excess).collect();
    earlier.sort_by(f64::total_cmp);
    let usual_excess = earlier.get(earlier.len().saturating_sub(1) * 3 / 4).copied().unwrap_or(0.0);
    let stretch = &timeline.rows[timeline.rows.len() - stretch_rows..];
    (latest.excess > BEYOND_A_BURST * usual_excess).then_some((latest.hash, stretch))
}

/// Among values that end, the latest stretch is always led by one that has not ended yet.
fn has_outgrown_the_rest(hash: u64, spans: &ByHash<Span>) -> bool {
    let own = spans[&hash];
    spans.values().all(|span| span.length() <= own.length())
        || spans.values().all(|span| span.rows <= own.rows)
}
