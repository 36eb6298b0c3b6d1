//! Running named tasks, and saying how long each took.

use std::io::Read;
use std::process::Command;
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Result, bail, ensure};

/// Names the task of a process that runs beside others, which keeps their scratch folders apart.
pub const NAME_VARIABLE: &str = "XTASK_NAME";

pub type Task = (&'static str, fn() -> Result<()>);

/// Runs the named tasks, or all, and fails at the end if any did.
pub fn in_turn(tasks: &[Task], names: &[&str]) -> Result<()> {
    run(chosen(tasks, names)?, 1, |(name, task)| {
        println!("== {name}");
        task()
    })
}

/// The same with a task on each core. Each is this program run with `command` and the task's name.
pub fn side_by_side(command: &str, tasks: &[Task], names: &[&str]) -> Result<()> {
    let chosen = chosen(tasks, names)?;
    if let [(_, only)] = chosen[..] {
        return only();
    }
    run(chosen, std::thread::available_parallelism()?.get(), |(name, _)| {
        let (mut output, writer) = std::io::pipe()?;
        let mut child = Command::new(std::env::current_exe()?)
            .args([command, name])
            .env(NAME_VARIABLE, name)
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .spawn()?;
        let mut printed = Vec::new();
        output.read_to_end(&mut printed)?;
        print!("== {name}\n{}", String::from_utf8_lossy(&printed));
        ensure!(child.wait()?.success(), "{name} failed");
        Ok(())
    })
}

fn chosen(tasks: &[Task], names: &[&str]) -> Result<Vec<Task>> {
    let known = Vec::from_iter(tasks.iter().map(|task| task.0));
    if let Some(unknown) = names.iter().find(|name| !known.contains(name)) {
        bail!("there is no \"{unknown}\"; there are {}", known.join(", "));
    }
    Ok(tasks.iter().copied().filter(|task| names.is_empty() || names.contains(&task.0)).collect())
}

fn run(tasks: Vec<Task>, threads: usize, work: impl Fn(Task) -> Result<()> + Sync) -> Result<()> {
    let waiting = Mutex::new(tasks.into_iter());
    let failed = Mutex::new(Vec::new());
    let next = || waiting.lock().ok()?.next();
    let take_tasks = || {
        while let Some(task) = next() {
            let started = Instant::now();
            if let Err(error) = work(task) {
                eprintln!("{error:#}");
                failed.lock().expect("pushing cannot panic").push(task.0);
            }
            println!("== {} took {} s", task.0, started.elapsed().as_secs());
        }
    };
    std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(take_tasks)));
    let failed = failed.into_inner()?;
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    Ok(())
}
