//! `groundwork check`

use anyhow::Result;
use groundwork_core::site::Site;
use groundwork_core::{Inputs, Problem};
use serde_json::json;

use super::Verdict;
use super::site::Choice;
use crate::output::{self, counted};

/// Build a site and run the scene check, writing nothing
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let site = arguments.choice.build(&Inputs::default())?;
    if !arguments.json {
        return report(&site);
    }
    let (warnings, problems) = check(&site);
    let describe = |Problem { code, message, props, place, .. }: &Problem| json!({ "code": code, "message": message, "props": props, "place": place });
    let report = json!({
        "version": 1,
        "ok": problems.is_empty(),
        "propCount": site.props().len(),
        "problems": Vec::from_iter(problems.iter().map(describe)),
        "warnings": Vec::from_iter(warnings.iter().map(describe)),
    });
    output::print(format_args!("{report:#}"))?;
    Ok(Verdict::of(&problems))
}

/// Checks a site, and prints each problem and a total.
pub fn report(site: &Site) -> Result<Verdict> {
    let (warnings, problems) = check(site);
    output::report(&warnings);
    for problem in &problems {
        output::print(problem)?;
    }
    output::print(format_args!(
        "{}, {}",
        counted(site.props().len() as u64, "prop"),
        counted(problems.len() as u64, "problem")
    ))?;
    Ok(Verdict::of(&problems))
}

/// The warnings, and the other problems.
fn check(site: &Site) -> (Vec<Problem>, Vec<Problem>) {
    site.check().into_iter().partition(|problem| problem.is_warning)
}
