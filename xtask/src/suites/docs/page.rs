//! What a Markdown page holds.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::shell::sources;

pub struct Page {
    pub path: PathBuf,
    pub blocks: Vec<Block>,
    /// Images included.
    pub links: Vec<Link>,
    pub anchors: Vec<String>,
}

pub struct Block {
    pub line: usize,
    pub language: String,
    pub code: String,
}

pub struct Link {
    pub line: usize,
    pub target: String,
}

impl Page {
    /// The README, and then the pages under `docs`.
    pub fn read_all() -> Result<Vec<Self>> {
        let paths = [vec!["README.md".into()], sources(&["docs"], &["md"])?].concat();
        paths.iter().map(|path| Ok(Self::parse(path, &fs::read_to_string(path)?))).collect()
    }

    pub fn parse(path: &Path, text: &str) -> Self {
        let mut page = Self { path: path.into(), blocks: vec![], links: vec![], anchors: vec![] };
        let mut words = String::new();
        let mut headings = Vec::new();
        for (event, span) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
            let line = || 1 + text[..span.start].matches('\n').count();
            match event {
                Event::Start(Tag::Heading { .. }) => words.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    words.clear();
                    let language = match kind {
                        CodeBlockKind::Fenced(language) => language.into_string(),
                        CodeBlockKind::Indented => String::new(),
                    };
                    page.blocks.push(Block { line: line(), language, code: String::new() });
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(Link { line: line(), target: dest_url.into_string() });
                }
                Event::Text(more) | Event::Code(more) => words.push_str(&more),
                Event::End(TagEnd::CodeBlock) => {
                    if let Some(block) = page.blocks.last_mut() {
                        block.code = words.clone();
                    }
                }
                Event::End(TagEnd::Heading(_)) => {
                    let anchor = anchor_of(&words);
                    page.anchors.push(
                        match headings.iter().filter(|&each| *each == anchor).count() {
                            0 => anchor.clone(),
                            earlier => format!("{anchor}-{earlier}"),
                        },
                    );
                    headings.push(anchor);
                }
                _ => {}
            }
        }
        page
    }

    /// As contexts spell it: `readme`, `godot`.
    pub fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
    }
}

/// The anchor that GitHub gives a heading.
fn anchor_of(heading: &str) -> String {
    let is_kept = |letter: &char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
    heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()
}
