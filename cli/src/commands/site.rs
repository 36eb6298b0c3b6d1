//! `groundwork site`

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use groundwork_core::model::View;
use groundwork_core::site::{Foreground, Recipe, Site, Template};
use groundwork_core::{Inputs, Outputs};

use super::{Verdict, check, preview};
use crate::{input, output, progress};

/// Build a site, check it, and write site.glb and preview.png
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// The folder to write into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also write turntable.png, an animated PNG
    #[arg(long)]
    turntable: bool,
    /// Also copy the recipe's textures into this folder, named after their materials
    #[arg(long, value_name = "DIR")]
    stage_textures: Option<PathBuf>,
}

/// Which site to build. The options override a recipe's own settings.
#[derive(clap::Args)]
pub struct Choice {
    #[arg(help = format!("A recipe file, or a template: {}", template_names()))]
    name: PathBuf,
    /// The side in metres, from 60 to 2000 [default: 150]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    size: Option<f64>,
    /// Picks one of the site's variations [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Another template, whose props stand on this landform, or "none" for bare ground
    #[arg(long, value_name = "TEMPLATE", value_parser = foreground)]
    foreground: Option<Foreground>,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let inputs = Inputs::default();
    let site = arguments.choice.build(&inputs)?;
    let model = progress::showing("Meshing", |job| site.to_model(job))?;
    let mut outputs = Outputs::default();
    outputs.add(arguments.out.join("site.glb"), model.to_glb()?);
    outputs.add(arguments.out.join("preview.png"), preview::picture(&model, &View::default())?);
    if arguments.turntable {
        let turntable = preview::turntable(&model, &preview::turntable_view())?;
        outputs.add(arguments.out.join("turntable.png"), turntable);
    }
    if let Some(folder) = &arguments.stage_textures {
        site.add_textures(folder, &mut outputs);
    }
    output::write(outputs, &inputs)?;
    check::report(&site)
}

impl Choice {
    pub fn build(&self, inputs: &Inputs) -> Result<Site> {
        let mut recipe = self.recipe(inputs)?;
        recipe.size = self.size.unwrap_or(recipe.size);
        recipe.seed = self.seed.unwrap_or(recipe.seed);
        recipe.foreground = self.foreground.unwrap_or(recipe.foreground);
        let folder = input::folder_of(Some(&self.name), inputs);
        let site = progress::showing("Building", |job| recipe.build(&folder, job));
        site.with_context(|| self.name.display().to_string())
    }

    fn recipe(&self, inputs: &Inputs) -> Result<Recipe> {
        let name = self.name.to_string_lossy();
        if let Ok(template) = name.parse() {
            return Ok(Recipe::new(template));
        }
        if !self.name.is_file() {
            bail!("{name:?} is neither a recipe file nor a template ({})", template_names());
        }
        input::recipe(&self.name, inputs, Recipe::from_json)
    }
}

fn foreground(name: &str) -> Result<Foreground, String> {
    match name {
        "own" => Ok(Foreground::Own),
        "none" => Ok(Foreground::None),
        _ => {
            name.parse::<Template>().map(Into::into).map_err(|error| format!("{error}, own, none"))
        }
    }
}

fn template_names() -> String {
    Template::ALL.map(|template| template.name().to_owned()).join(", ")
}
