//! The account of the fenced blocks: each must be pasted into a context, or excused.

use anyhow::{Context, Result, bail, ensure};

use super::page::{Block, Page};

/// Diagrams and printed output.
const NOT_CODE: &str = "text";
const WHOLE_PAGE: &str = "*";
const MARKS: [&str; 2] = ["# example: ", "// example: "];

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Untested,
    Pasted,
    Excused,
}

struct Example<'a> {
    page: &'a Page,
    block: &'a Block,
    fate: Fate,
}

pub struct Examples<'a>(Vec<Example<'a>>);

impl<'a> Examples<'a> {
    pub fn of(pages: &'a [Page]) -> Self {
        let of_page = |page: &'a Page| {
            let code = page.blocks.iter().filter(|block| block.language != NOT_CODE);
            code.map(move |block| Example { page, block, fate: Fate::Untested })
        };
        Self(pages.iter().flat_map(of_page).collect())
    }

    /// Takes a line of `page | text of the block | reason`.
    pub fn excuse(&mut self, line: &str) -> Result<()> {
        match line.split(" | ").collect::<Vec<_>>()[..] {
            [page, WHOLE_PAGE, _reason] => {
                let of_page = self.0.iter_mut().filter(|example| example.page.name() == page);
                of_page.for_each(|example| example.fate = Fate::Excused);
            }
            [page, text, _reason] => self.find(page, text)?.fate = Fate::Excused,
            _ => bail!("\"{line}\" is not a page, the text of a block and a reason"),
        }
        Ok(())
    }

    /// Replaces each marked line with the block that it names, indented as the mark is.
    pub fn paste_into(&mut self, page: &str, context: &str) -> Result<String> {
        let mut whole = String::new();
        for line in context.lines() {
            let (indent, words) = line.split_at(line.len() - line.trim_start().len());
            match MARKS.iter().find_map(|mark| words.strip_prefix(mark)) {
                Some(text) => {
                    let example = self.find(page, text)?;
                    example.fate = Fate::Pasted;
                    whole
                        .extend(example.block.code.lines().map(|code| format!("{indent}{code}\n")));
                }
                None => whole.extend([line, "\n"]),
            }
        }
        Ok(whole)
    }

    pub fn untested(&self) -> impl Iterator<Item = String> {
        self.with(Fate::Untested).map(|Example { page, block, .. }| {
            let path = page.path.display();
            let line = block.line;
            let language = &block.language;
            format!("{path}:{line}: nothing in tests/docs names this ```{language} block")
        })
    }

    pub fn summary(&self) -> String {
        let [pasted, excused] = [Fate::Pasted, Fate::Excused].map(|fate| self.with(fate).count());
        format!("{pasted} examples ran, and {excused} are accounted for in elsewhere.txt")
    }

    fn with(&self, fate: Fate) -> impl Iterator<Item = &Example<'a>> {
        self.0.iter().filter(move |example| example.fate == fate)
    }

    fn find(&mut self, page: &str, text: &str) -> Result<&mut Example<'a>> {
        let has_text =
            |each: &&mut Example| each.page.name() == page && each.block.code.contains(text);
        let mut found = self.0.iter_mut().filter(has_text);
        let first = found.next().with_context(|| format!("no block of {page} has `{text}`"))?;
        ensure!(found.next().is_none(), "several blocks of {page} have `{text}`");
        Ok(first)
    }
}
