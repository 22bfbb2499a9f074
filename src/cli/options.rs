//! Flags to checked options.

use super::args::{GuessArgs, InputArgs, Run, SamplingArg, WorkloadArgs};
use crate::workload::DEFAULT_RATE;
use crate::{
    Account, CsvOptions, Disclosure, Error, ErrorKind, Options, ReadOptions, Result, Sampling, Scenario,
    Size, Workload,
};

impl InputArgs {
    pub fn options(&self) -> Options {
        Options {
            read: ReadOptions {
                unwrap: self.unwrap.clone(),
                header: self.header,
                csv: CsvOptions {
                    delimiter: self.delimiter,
                    quote: self.quote.map(|mark| mark.0),
                    escape: self.escape.map(|mark| mark.0),
                    nulls: self.null.clone(),
                },
                skip_invalid: self.skip_invalid,
                managed_identity: self.managed_identity,
                progress: None,
            },
            quick_bytes: self.quick.map(|bytes| bytes as u64),
            threads: self.threads.map(usize::from),
            ..Options::default()
        }
    }
}

impl GuessArgs {
    pub fn scenario(&self) -> Scenario {
        Scenario {
            roles: self.role.clone(),
            id_path: self.id.clone(),
            time_path: self.time.clone(),
            ..Scenario::default()
        }
    }
}

impl WorkloadArgs {
    fn workload(&self) -> Result<Workload> {
        let mut workload = self.workload.as_deref().map(Workload::from_file).transpose()?.unwrap_or_default();
        if self.rate.len() > 1 && self.rate.len() != self.query.len() {
            return Err(Error::new(ErrorKind::InvalidOptions, "--rate and --query do not pair up")
                .help("give --rate once, or once for each query"));
        }
        for (index, sql) in self.query.iter().enumerate() {
            workload.add_query(sql, *self.rate.get(index).or(self.rate.first()).unwrap_or(&DEFAULT_RATE))?;
        }
        self.writes.into_iter().try_for_each(|rate| workload.add_writes(rate))?;
        let file = workload.account;
        workload.account = Account {
            capacity: self.capacity.unwrap_or(file.capacity),
            consistency: self.consistency.unwrap_or(file.consistency),
            regions: self.regions.unwrap_or(file.regions),
            ru: self.ru.map(|ru| ru as u64).or(file.ru),
        };
        let is_flagged = self.regions.is_some_and(|regions| regions > 1) || self.ru.is_some();
        if is_flagged && workload.account.is_contradictory() {
            return Err(Error::new(
                ErrorKind::InvalidOptions,
                "a serverless account has one region and no RU/s to buy",
            )
            .help("leave out --regions and --ru, or choose another --capacity"));
        }
        Ok(workload)
    }
}

impl Run {
    pub fn options(&self) -> Result<Options> {
        let scale = &self.scale;
        let mut scenario = Scenario {
            also_list: Vec::from_iter(self.why.clone()),
            size: scale.size.map(Size::Bytes).or(scale.documents.map(Size::Documents)),
            sampling: match (&scale.sampled_by, scale.sampling) {
                (Some(path), _) => Sampling::Groups(path.clone()),
                (None, None | Some(SamplingArg::Random)) => Sampling::Random,
                (None, Some(SamplingArg::Window)) => Sampling::Window,
            },
            is_surely_sampled: matches!(scale.sampling, Some(SamplingArg::Random)),
            growth: scale.growth,
            ttl_days: scale.ttl,
            horizon_days: scale.horizon,
            disclosure: if self.output.redact {
                Disclosure::Nothing
            } else if self.output.show_personal {
                Disclosure::All
            } else {
                Disclosure::Impersonal
            },
            ..self.guesses.scenario()
        };
        for key in &self.key {
            scenario.add_key(key.clone());
        }
        Ok(Options { scenario, workload: self.workload.workload()?, ..self.input.options() })
    }
}
