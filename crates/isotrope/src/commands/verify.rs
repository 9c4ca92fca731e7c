//! `isotrope verify`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use isotrope_claims::{CLAIMS, Check, Claim, Settings, Subject, find, verify};
use isotrope_report::Table;
use serde_json::json;

use super::report::{Folder, Report};
use super::verify_text;
use crate::reading::Reading;
use crate::source::{Source, law_help};
use crate::{Error, Session};

/// Check the statements of the theory, or a constant of your own
#[derive(Args)]
#[command(
    after_help = "Examples:\n  isotrope verify\n  isotrope verify lemma-3 --dist cube --dim 2 --c 0.24\n  isotrope verify theorem-5 --report report"
)]
pub(crate) struct Verify {
    /// The claims to check [default: all, or those that your constants belong to]
    #[arg(value_name = "CLAIM")]
    claims: Vec<String>,
    /// List the claims, and check nothing
    #[arg(long)]
    list: bool,
    #[arg(long, value_name = "LAW", help = law_help("Check only this law; may be repeated"))]
    dist: Vec<String>,
    /// Check only these dimensions, from 1 to 10000
    #[arg(long, value_name = "N,…", value_delimiter = ',')]
    dim: Vec<usize>,
    #[command(flatten)]
    reading: Reading,
    /// Your own c for Lemma 3, above 0 and at most 1
    #[arg(long, value_name = "X")]
    c: Option<f64>,
    /// Your own c₁ for Theorem 5, from 1e-9 to 1
    #[arg(long, value_name = "X", requires = "c2")]
    c1: Option<f64>,
    /// Your own c₂ for Theorem 5, above 0 and at most 1e9
    #[arg(long, value_name = "Y", requires = "c1")]
    c2: Option<f64>,
    /// Your own C in cap(r) ≤ C√d for Theorem 4, above 0 and at most 1e9
    #[arg(long, value_name = "C")]
    cap: Option<f64>,
    /// Search afresh for the worst cases, and in more dimensions
    #[arg(long)]
    thorough: bool,
    /// Run only the check with this id
    #[arg(long, value_name = "ID")]
    check: Option<String>,
    /// Also write an HTML page, its figures and a Markdown summary into this folder
    #[arg(long, value_name = "DIR", conflicts_with = "list")]
    report: Option<PathBuf>,
}

impl Verify {
    pub fn run(&self, session: &Session) -> Result<ExitCode, Error> {
        let (mut subjects, mut files) = (Vec::new(), Vec::new());
        for dist in &self.dist {
            let file = Source::from_file(dist, &self.reading, &self.dim, session)?;
            subjects.push(match &file {
                Some(file) => Subject::single(file.law.clone()),
                None => Subject::built_in(dist)?,
            });
            files.extend(file);
        }
        let settings = Settings {
            seed: session.seed,
            subjects,
            dims: self.dim.clone(),
            c: self.c,
            c1_c2: self.c1.zip(self.c2),
            cap: self.cap,
            thorough: self.thorough,
            only: self.check.clone(),
            ..Settings::default()
        };
        let ids = self.claims.iter().map(|id| Ok(find(id)?.id));
        let mut ids = ids.collect::<Result<Vec<_>, Error>>()?;
        if ids.is_empty() {
            ids.extend(settings.claims_with_constants());
        }
        let is_wanted = |claim: &&Claim| ids.is_empty() || ids.contains(&claim.id);
        let claims: Vec<&Claim> = CLAIMS.iter().filter(is_wanted).collect();
        let echo = self.reading.settings(json!({
            "claims": claims.iter().map(|claim| claim.id).collect::<Vec<_>>(),
            "dist": self.dist, "dim": self.dim, "c": self.c, "c1": self.c1, "c2": self.c2,
            "cap": self.cap, "thorough": self.thorough, "check": self.check,
        }));
        if self.list {
            let table = Table::from_iter(claims.iter().map(|claim| [claim.id, claim.statement]));
            let entry = |claim: &&Claim| json!({ "id": claim.id, "title": claim.title, "statement": claim.statement });
            let results = json!({ "claims": claims.iter().map(entry).collect::<Vec<_>>() });
            return session.report("verify", echo, results, &table.text(0));
        }
        let folder = self
            .report
            .as_deref()
            .map(|path| Folder::open(path, &claims))
            .transpose()?;
        let bar = session.progress(1);
        let run = verify(&claims, &settings, &|_, total| {
            bar.set_length(total as u64);
            bar.inc(1);
        })?;
        drop(bar);
        let reproduce = |check: &Check| self.command_for(check, session.seed);
        let mut results = serde_json::to_value(&run)?;
        for (index, check) in run.checks.iter().enumerate() {
            results["checks"][index]["reproduce"] = json!(reproduce(check));
        }
        let account = |file: &Source| file.settings(file.results(json!({})));
        results["files"] = files.iter().map(account).collect();
        let remarks: String = files.iter().map(|file| file.heading() + "\n").collect();
        if let Some(folder) = &folder {
            let _spinner = session.spinner();
            let report = Report {
                claims: &claims,
                run: &run,
                seed: session.seed,
                settings: &echo,
                remarks: &remarks,
                reproduce: &reproduce,
                files: &files,
            };
            report.write(folder)?;
        }
        let text = remarks + &verify_text::report(&claims, &run, session.seed, &reproduce);
        session.report("verify", echo, results, &text)?;
        Ok(ExitCode::from(u8::from(!run.passed)))
    }

    /// The command that runs `check` alone, with the same numbers.
    fn command_for(&self, check: &Check, seed: u64) -> String {
        let mut words = Vec::from(["isotrope", "verify", check.claim].map(String::from));
        let mut flag = |name: &str, value: String| words.extend([format!("--{name}"), value]);
        if !self.dist.is_empty() {
            flag("dist", check.distribution.clone());
        }
        if !self.dim.is_empty() {
            flag("dim", check.dim.to_string());
        }
        for (name, claim, value) in [
            ("c", "lemma-3", self.c),
            ("c1", "theorem-5", self.c1),
            ("c2", "theorem-5", self.c2),
            ("cap", "theorem-4", self.cap),
        ] {
            if let Some(value) = value.filter(|_| claim == check.claim) {
                flag(name, format!("{value:?}"));
            }
        }
        flag("seed", seed.to_string());
        flag("check", check.id.clone());
        words.extend(self.reading.words());
        words.extend(self.thorough.then(|| "--thorough".to_owned()));
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    }
}
