//! `groundwork bundle`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use groundwork_core::Inputs;
use groundwork_core::bundle::{self, BundleError, Draft, Input, Report, Settings, Severity, Spawn};
use groundwork_core::city;
use groundwork_core::level::{Generator, Level};
use groundwork_core::model::Model;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{Verdict, check, find, publish, scan, site};
use crate::output::counted;
use crate::{input, output, progress};

/// Validate, write, find and publish scene bundles
#[derive(clap::Subcommand)]
pub enum Command {
    /// Report every issue of a bundle
    Validate {
        /// A folder, its scene.json, or a .zip file
        path: PathBuf,
        /// Print the report as JSON
        #[arg(long)]
        json: bool,
        /// Make errors of what is found inside the model and the pictures
        #[arg(long)]
        strict: bool,
        #[command(flatten)]
        budgets: Budgets,
    },
    /// Build a site, check it, and write it as a bundle
    Site {
        #[command(flatten)]
        choice: site::Choice,
        #[command(flatten)]
        target: Target,
    },
    /// Generate a city, check it, and write it as a bundle
    City {
        /// A city recipe [default: a square kilometre of rolling land]
        recipe: Option<PathBuf>,
        /// Picks one of the city's variations [default: 0]
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        seed: Option<u64>,
        #[command(flatten)]
        target: Target,
    },
    /// Fuse depth frames or a point cloud, and write the room as a bundle
    Scan {
        #[command(flatten)]
        choice: scan::Choice,
        #[command(flatten)]
        target: Target,
    },
    /// Write a model file and all that it names as a bundle
    Model {
        /// A .glb or .gltf file
        model: PathBuf,
        /// Where the player starts; without Y, on the floor there [default: the model's node "spawn",
        /// or else open ground]
        #[arg(long, value_name = "X,[Y,]Z", value_parser = spawn, allow_hyphen_values = true)]
        spawn: Option<Spawn>,
        #[command(flatten)]
        target: Target,
    },
    Find(find::Arguments),
    Publish(publish::Arguments),
}

#[derive(clap::Args)]
pub struct Budgets {
    /// The budget of the model's file [default: 41943040, or 40 MiB]
    #[arg(long, value_name = "N")]
    max_model_bytes: Option<u64>,
    /// The budget of all files, inflated [default: 52428800, or 50 MiB]
    #[arg(long, value_name = "N")]
    max_bundle_bytes: Option<u64>,
    /// The budget of files and folders [default: 4096]
    #[arg(long, value_name = "N")]
    max_entries: Option<u32>,
    /// The budget of pixels in all pictures [default: 268435456]
    #[arg(long, value_name = "N")]
    max_pixels: Option<u64>,
}

#[derive(clap::Args)]
pub struct Target {
    /// The folder or .zip file to write
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// The scene's id, in lower-kebab case [default: an earlier bundle's, or from the name of --out]
    #[arg(long, value_name = "ID")]
    scene_id: Option<String>,
    /// The scene's name for people [default: an earlier bundle's, or the name of --out]
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,
    #[command(flatten)]
    budgets: Budgets,
}

impl Command {
    pub fn run(self) -> Result<Verdict> {
        let inputs = Inputs::default();
        match self {
            Self::Validate { path, json, strict, budgets } => {
                validate(&path, json, strict, &budgets)
            }
            Self::Site { choice, target } => {
                let site = choice.build(&inputs)?;
                let model = progress::showing("Meshing", |job| site.to_model(job))?;
                target.write(target.draft_of(&model)?, inputs)?;
                check::report(&site)
            }
            Self::City { recipe, seed, target } => write_city(recipe.as_deref(), seed, &target),
            Self::Scan { choice, target } => target.write_level(&choice.build(&inputs)?, inputs),
            Self::Find(arguments) => find::run(&arguments),
            Self::Publish(arguments) => publish::run(&arguments),
            Self::Model { model, spawn, target } => {
                let (folder, name) = input::locate(&model, &inputs)?;
                let spawn = spawn.unwrap_or_default();
                let draft = progress::showing("Drawing", |job| {
                    Draft::from_gltf_with_spawn(&target.id(), name, &folder, spawn, job)
                });
                let draft = draft.map_err(|error| match is_about_spawn(&error) {
                    true => anyhow!("--{error}"),
                    false => error.into(),
                });
                let draft = draft.with_context(|| format!("cannot bundle {}", model.display()))?;
                target.write(draft, inputs).map(|()| Verdict::Sound)
            }
        }
    }
}

fn spawn(text: &str) -> Result<Spawn, String> {
    let exact = input::numbers::<3>(text).map(|point| Spawn::At(point.into()));
    let on_floor = exact.or_else(|_| input::numbers::<2>(text).map(Spawn::Over));
    on_floor.map_err(|_| "it must be 2 or 3 numbers with commas between them".into())
}

fn is_about_spawn(error: &BundleError) -> bool {
    matches!(error, BundleError::Invalid(invalid) if invalid.field() == "spawn")
}

fn write_city(path: Option<&Path>, seed: Option<u64>, target: &Target) -> Result<Verdict> {
    let inputs = Inputs::default();
    let mut recipe = input::recipe_or_default(path, &inputs, city::Recipe::from_json)?;
    recipe.city.seed = seed.unwrap_or(recipe.city.seed);
    let folder = input::folder_of(path, &inputs);
    let level = progress::showing("Generating", |job| recipe.level(&folder, job))?;
    target.write_level(&level, inputs)
}

fn validate(path: &Path, json: bool, strict: bool, budgets: &Budgets) -> Result<Verdict> {
    let mut settings = budgets.settings();
    settings.strict = strict;
    let report =
        progress::showing("Validating", |job| bundle::validate(Input::Path(path), &settings, job))?;
    if json {
        output::print(report.to_json().trim_end())?;
    } else {
        report.issues.iter().try_for_each(output::print)?;
        output::print(summary(&report))?;
    }
    Ok(if report.ok() { Verdict::Sound } else { Verdict::Faulty })
}

fn summary(report: &Report) -> String {
    let with =
        |severity| report.issues.iter().filter(|issue| issue.severity == severity).count() as u64;
    format!(
        "{}: {}, {}; {}, {}",
        if report.ok() { "Valid" } else { "Not valid" },
        counted(with(Severity::Error), "error"),
        counted(with(Severity::Warning), "warning"),
        counted(report.stats.file_count, "file"),
        counted(report.stats.bundle_bytes, "byte"),
    )
}

impl Budgets {
    fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.max_model_bytes = self.max_model_bytes.unwrap_or(settings.max_model_bytes);
        settings.max_bundle_bytes = self.max_bundle_bytes.unwrap_or(settings.max_bundle_bytes);
        settings.max_entries = self.max_entries.unwrap_or(settings.max_entries);
        settings.max_pixels = self.max_pixels.unwrap_or(settings.max_pixels);
        settings
    }
}

impl Target {
    fn name(&self) -> String {
        let is_zip =
            self.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
        let name = if is_zip { self.out.file_stem() } else { self.out.file_name() };
        name.map_or("Scene".into(), |name| name.to_string_lossy().into())
    }

    fn id(&self) -> String {
        self.scene_id.clone().unwrap_or_else(|| {
            let letters =
                self.name().nfkd().filter(|&each| !is_combining_mark(each)).collect::<String>();
            let name = letters.to_ascii_lowercase();
            let words = name.split(|each: char| !each.is_ascii_alphanumeric());
            let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
            if words.is_empty() { "scene".into() } else { words.join("-") }
        })
    }

    fn draft_of(&self, model: &Model) -> Result<Draft, BundleError> {
        progress::showing("Drawing", |job| Draft::new(&self.id(), model, job))
    }

    fn write_level(&self, level: &Level, inputs: Inputs) -> Result<Verdict> {
        let verdict = output::report(&level.problems);
        match self.draft_of(&level.model) {
            Err(error) if is_about_spawn(&error) && verdict == Verdict::Faulty => {
                let out = self.out.display();
                output::note(format_args!(
                    "{out} was not written, as a player has nowhere to start"
                ));
            }
            draft => self.write(draft?, inputs)?,
        }
        Ok(verdict)
    }

    fn write(&self, mut draft: Draft, inputs: Inputs) -> Result<()> {
        draft.inputs = inputs;
        draft.manifest.label = self.label.clone().unwrap_or_else(|| self.name());
        draft.set_is_default("label", self.label.is_none());
        draft.set_is_default("sceneId", self.scene_id.is_none());
        let written = progress::showing("Writing", |job| {
            draft.write(&self.out, &self.budgets.settings(), job)
        });
        if let Err(BundleError::Refused(report)) = &written {
            report.issues.iter().for_each(output::note);
            bail!("{} was not written, as it would not be a valid bundle", self.out.display());
        }
        let report = written?;
        report.issues.iter().for_each(output::note);
        output::wrote(&self.out)?;
        output::print(summary(&report))
    }
}
