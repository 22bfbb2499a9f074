//! What a pass has measured, and the walk of each key from there to its place in the ranking.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::Options;
use crate::data::{Grouping, Key};
use crate::error::Result;
use crate::infer::{Inferences, Sampling, Withholding};
use crate::model::{Conditions, Evaluation, KeyMeasurements, Observed, Outlook, Projection, Reach, Scale};
use crate::profile::{Partial, Profile};
use crate::rank::{self, JudgedKey, Ranking};
use crate::report::Disclosure;
use crate::rules;

pub struct Measured {
    pub profile: Profile,
    pub inferences: Inferences,
    pub conditions: Conditions,
    /// The keys that this profile's row sample says are worth measuring.
    pub shortlist: Vec<Key>,
}

impl Measured {
    pub fn new(mut profile: Profile, reach: Reach, options: &Options) -> Self {
        let named = &options.named_paths();
        let withholding = match options.scenario.disclosure {
            Disclosure::All => Withholding::Nothing,
            Disclosure::Impersonal => Withholding::Personal { named },
            Disclosure::Nothing => Withholding::AllData { named },
        };
        let inferences = Inferences::new(&profile, options.stated(), withholding)
            .with_mixture(&mut profile, &options.workload);
        let conditions = conditions(&profile, &inferences, reach, options);
        let shortlist = shortlist(&inferences, &conditions, options);
        Self { profile, inferences, conditions, shortlist }
    }

    /// Adds a pass that measured only groupings. If it filled a property by type, that is now counted and not guessed.
    pub fn refined(mut self, partial: Partial, options: &Options) -> Result<Self> {
        self.profile.extend(partial)?;
        let reach = self.conditions.scale.reach;
        let has_filled = self.inferences.mixture.as_ref().is_some_and(|mixture| mixture.offered().is_some());
        Ok(if has_filled { Self::new(self.profile, reach, options) } else { self })
    }

    /// The keys that would be worth measuring if a survey has been misled by seeing only a short stretch.
    pub fn wary_shortlist(&self, options: &Options) -> Vec<Key> {
        let wary = self.inferences.wary();
        let conditions = conditions(&self.profile, &wary, self.conditions.scale.reach, options);
        shortlist(&wary, &conditions, options)
    }

    /// Projects, evaluates, judges and ranks those keys of the shortlist that have been measured.
    pub fn rank(&self, options: &Options) -> Ranking {
        let asked = completed(&options.scenario.asked_keys(), &self.inferences);
        let listed = completed(&options.scenario.listed_keys(), &self.inferences);
        let projections: BTreeMap<Grouping, Arc<Projection>> = Grouping::behind(&self.shortlist)
            .into_par_iter()
            .filter_map(|grouping| Some((grouping.clone(), Arc::new(self.project(&grouping)?))))
            .collect();
        let judged = self.shortlist.par_iter().filter_map(|key| {
            let evaluation =
                Evaluation::new(key.clone(), self.measurements(key, &projections)?, &self.conditions);
            let findings = rules::check_key(&evaluation, &self.inferences, &self.conditions);
            Some(JudgedKey {
                evaluation,
                findings,
                is_asked: asked.contains(key),
                is_listed: listed.contains(key),
            })
        });
        Ranking::new(judged.collect(), &self.inferences, &self.conditions)
    }

    fn project(&self, grouping: &Grouping) -> Option<Projection> {
        let Conditions { input, scale, sampling, completeness, workload, outlook, .. } = &self.conditions;
        let partitions = self.profile.partitions(grouping)?;
        let mut lifetimes = self.inferences.lifetimes(partitions);
        if completeness.is_some() {
            self.inferences.end_episodes(partitions, &mut lifetimes);
        }
        let mut leaders = self.inferences.leaders(grouping, &lifetimes, &workload.busy);
        let ttl_days = outlook.ttl_days.filter(|_| !lifetimes.overall.ends());
        leaders.extend(ttl_days.and_then(|days| self.inferences.unexpiring_leader(grouping, days)));
        let observed = Observed {
            leaders,
            clump_documents: self.inferences.clump_documents(partitions, lifetimes.overall, sampling),
            sampled_groups: sampling
                .sampled_by()
                .and_then(|by| Some(self.inferences.path(by)?.values() as f64)),
            lifetimes,
            includes_id: grouping.plain_paths().any(|path| self.inferences.is_id(path)),
            is_whole_table: completeness.is_some(),
            has_whole_values: self.inferences.has_whole_values(grouping, sampling),
            most_share_with_suffix: self
                .inferences
                .most_share_with_suffix(grouping)
                .filter(|_| sampling.sampled_by().is_none()),
            partitions: partitions.clone(),
        };
        Some(Projection::new(observed, input, *scale, sampling))
    }

    fn measurements(
        &self,
        key: &Key,
        projections: &BTreeMap<Grouping, Arc<Projection>>,
    ) -> Option<KeyMeasurements> {
        let of_prefixes = key.prefixes().map(|levels| projections.get(&Grouping::new(levels)).cloned());
        let busy = &self.conditions.workload.busy;
        Some(KeyMeasurements {
            projections: of_prefixes.collect::<Option<_>>()?,
            moment_share: self.inferences.moment_share(key, busy),
            undivided_moment_share: self.inferences.undivided_moment_share(key, busy),
            busy: busy.iter().flat_map(|busy| self.inferences.follow_busy_value(busy, key)).collect(),
        })
    }
}

/// A key that cannot be computed is left out here, and refused once a full pass has shown that it cannot.
fn completed(keys: &[Key], inferences: &Inferences) -> Vec<Key> {
    keys.iter().filter_map(|key| inferences.complete_key(key)).collect()
}

fn shortlist(inferences: &Inferences, conditions: &Conditions, options: &Options) -> Vec<Key> {
    rank::shortlist(&completed(&options.scenario.listed_keys(), inferences), inferences, conditions)
}

fn conditions(profile: &Profile, inferences: &Inferences, reach: Reach, options: &Options) -> Conditions {
    let scenario = &options.scenario;
    let scale = Scale::new(profile.totals.weight, reach, scenario.size, profile.has_system_properties());
    let outlook = Outlook {
        stated_growth: scenario.growth,
        ttl_days: scenario.ttl_days,
        horizon_days: scenario.horizon_days,
        history_days: inferences
            .timeline
            .as_ref()
            .map(|timeline| timeline.days_at_latest_pace(&inferences.sample)),
    };
    let workload = inferences.complete_workload(&options.workload);
    let may_be_whole =
        scenario.sampling == Sampling::Random && !scenario.is_surely_sampled && !scale.is_read_in_blocks();
    Conditions {
        completeness: may_be_whole.then(|| inferences.completeness()).flatten(),
        ..Conditions::new(profile.totals.clone(), scale, scenario.sampling.clone(), workload, outlook)
    }
}
