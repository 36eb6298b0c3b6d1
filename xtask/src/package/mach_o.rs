//! What macOS demands of a binary before it loads it.

use std::ffi::OsStr;

use anyhow::{Context, Result, ensure};
use object::macho::LC_CODE_SIGNATURE;
use object::read::macho::{LoadCommandVariant, MachOFile64};
use object::{Architecture, Endianness, Object};
use sha2::{Digest, Sha256};

/// The slot of a signature that holds the hash of each page, and the number by which it names SHA-256.
const CODE_DIRECTORY: usize = 0;
const SHA_256: u8 = 2;

/// `library` is its file's name, unless it is a program.
pub fn check(bytes: &[u8], library: Option<&OsStr>) -> Result<()> {
    let file = MachOFile64::<Endianness>::parse(bytes)?;
    let endian = file.endian();
    let mut own_name = None;
    let mut signature = None;
    let mut commands = file.macho_load_commands()?;
    while let Some(command) = commands.next()? {
        let text =
            |name| anyhow::Ok(String::from_utf8_lossy(command.string(endian, name)?).into_owned());
        match command.variant()? {
            LoadCommandVariant::IdDylib(id) => own_name = Some(text(id.dylib.name)?),
            LoadCommandVariant::Dylib(needed) => {
                let path = text(needed.dylib.name)?;
                ensure!(
                    path.starts_with("/usr/lib/"),
                    "it needs {path}, which is not the system's"
                );
            }
            LoadCommandVariant::LinkeditData(data) if command.cmd() == LC_CODE_SIGNATURE => {
                signature = bytes.get(data.dataoff.get(endian) as usize..);
            }
            _ => {}
        }
    }
    let wanted = library.map(|name| format!("@rpath/{}", name.display()));
    ensure!(own_name == wanted, "its install name is {own_name:?}, not {wanted:?}");
    if file.architecture() == Architecture::Aarch64 {
        check_signature(
            bytes,
            signature.context("it is not signed, so Apple silicon will not load it")?,
        )?;
    }
    Ok(())
}

/// A signature needs no certificate, but must have the right hash of every page before it.
fn check_signature(bytes: &[u8], signature: &[u8]) -> Result<()> {
    let word = |at: usize| {
        let bytes = signature.get(at..).and_then(|rest| rest.first_chunk());
        anyhow::Ok(u32::from_be_bytes(*bytes.context("its signature is cut off")?) as usize)
    };
    let slots = (0..word(8)?).map(|index| 12 + 8 * index);
    let slot = slots.into_iter().find(|&at| word(at).is_ok_and(|kind| kind == CODE_DIRECTORY));
    let directory = word(slot.context("its signature has no code directory")? + 4)?;
    let first_hash = directory + word(directory + 16)?;
    let signed = word(directory + 32)?;
    let [_, hash_kind, _, page_bits] = (word(directory + 36)? as u32).to_be_bytes();
    ensure!(
        hash_kind == SHA_256 && signed == bytes.len() - signature.len(),
        "not all of it is signed"
    );
    let hashes = Vec::from_iter(bytes[..signed].chunks(1 << page_bits).flat_map(Sha256::digest));
    ensure!(
        signature[first_hash..].starts_with(&hashes),
        "it has been changed since it was signed"
    );
    Ok(())
}
