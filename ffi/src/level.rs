//! What any generator makes, and the problems that its check found.

use std::ffi::{CString, c_char, c_void};
use std::sync::Arc;

use groundwork_core::level::{Generator, Level, Plan};
use groundwork_core::terrain::Heightfield;
use groundwork_core::{Folder, InvalidValue, Job, Problem, RecipeError, city, scan, site};

use crate::handles::{self, Kind};
use crate::model::ModelState;
use crate::pointers::{Buffer, c_string, inputs, output, text};
use crate::progress::Progress;
use crate::status::{
    Failure, GW_ERROR_CANCELLED, GW_ERROR_RECIPE, GW_OK, GwStatus, Outcome, guard,
};
use crate::{GwHeightfield, GwModel, GwPoint, GwProgress};

/// Something that a check found. The object that listed it owns the text, which is never null.
#[repr(C)]
pub struct GwProblem {
    /// Names the rule, and stays the same between releases.
    pub code: *const c_char,
    /// Says what is wrong and where.
    pub message: *const c_char,
}

/// What a `GwProblem` leaves out.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GwProblemInfo {
    /// Where to look, in the recipe's coordinates. It is NaN for a problem of the whole.
    pub place: GwPoint,
    /// 1 if the result is sound all the same, since the cause is in what the user supplied.
    pub is_warning: u32,
}

impl From<&Problem> for GwProblemInfo {
    fn from(problem: &Problem) -> Self {
        Self {
            place: problem.place.unwrap_or([f64::NAN; 2]).into(),
            is_warning: problem.is_warning.into(),
        }
    }
}

/// Codes and messages, kept to be lent.
#[derive(Default)]
pub(crate) struct Problems(Vec<[CString; 2]>);

impl Problems {
    pub(crate) fn new(found: &[Problem]) -> Self {
        let mut problems = Self::default();
        problems.catch_up(found);
        problems
    }

    /// Follows a list that only grows. Text that has been lent stays where it is.
    pub(crate) fn catch_up(&mut self, found: &[Problem]) {
        let new = &found[self.0.len()..];
        self.0.extend(new.iter().map(|each| [each.code, &each.message].map(c_string)));
    }

    pub(crate) fn list(&self, buffer: Buffer<GwProblem>) {
        let lend = |[code, message]: &[CString; 2]| GwProblem {
            code: code.as_ptr(),
            message: message.as_ptr(),
        };
        buffer.fill(self.0.iter().map(lend));
    }
}

impl From<RecipeError> for Failure {
    fn from(error: RecipeError) -> Self {
        let cancelled = matches!(error, RecipeError::Cancelled);
        Self::new(if cancelled { GW_ERROR_CANCELLED } else { GW_ERROR_RECIPE }, error)
    }
}

/// What a generator has built and checked. It never changes. A `GwSite` or `GwCity` is one too. Zero
/// is the null handle.
pub type GwLevel = u64;

pub(crate) struct LevelState {
    generator: &'static str,
    model: Arc<ModelState>,
    terrain: Option<Arc<Heightfield>>,
    pub plan: Arc<Plan>,
    pub road_mask: Vec<bool>,
    problems: Problems,
    problem_infos: Vec<GwProblemInfo>,
}

impl Kind for LevelState {
    const NAME: &str = "GwLevel";
}

/// The body of an export that builds a recipe, with `gw_level_build`'s contract.
pub(crate) unsafe fn build<G: Generator>(
    (recipe, length, folder): (*const c_char, usize, *const c_char),
    progress: Progress,
    handle: *mut GwLevel,
    make: impl FnOnce(G, &Folder, Job) -> Outcome<Level>,
) -> Outcome<()> {
    // SAFETY: by the header's contract.
    let (recipe, folder, handle) = unsafe {
        let recipe = inputs("recipe", recipe.cast(), length)?;
        (recipe, text("folder", folder)?, output(G::NOUN, handle)?)
    };
    let recipe = G::parse(recipe)?;
    let level = progress.step(0.0..1.0, |job| make(recipe, &Folder(folder.into()), job))?;
    handle.write(handles::share(Arc::new(LevelState {
        generator: G::NOUN,
        model: ModelState::new(level.model)?,
        terrain: level.terrain,
        plan: level.plan.unwrap_or_default(),
        road_mask: level.road_mask,
        problems: Problems::new(&level.problems),
        problem_infos: level.problems.iter().map(Into::into).collect(),
    })));
    Ok(())
}

/// Makes a call only if `G` made the level. `name` is such a handle's type in C.
pub(crate) fn if_made_by<G: Generator>(
    level: GwLevel,
    name: &str,
    call: impl FnOnce() -> GwStatus,
) -> GwStatus {
    let found =
        handles::get(level).ok().filter(|level: &Arc<LevelState>| level.generator == G::NOUN);
    match guard(|| found.map(drop).ok_or_else(|| handles::invalid(level, name))) {
        GW_OK => call(),
        refused => refused,
    }
}

/// Builds, checks and meshes a level with the `generator` "site", "city" or "scan", from the `length`
/// bytes of a JSON recipe, which need not end with a zero. Relative paths in it start at `folder`; an empty
/// one is the working directory. `progress` and `user` may be null. A level with problems is still a level.
/// The caller owns it until `gw_level_destroy`.
///
/// Any thread. It returns when the work is done, so keep it off the one that draws.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_level_build(
    generator: *const c_char,
    recipe: *const c_char,
    length: usize,
    folder: *const c_char,
    progress: GwProgress,
    user: *mut c_void,
    level: *mut GwLevel,
) -> GwStatus {
    fn plain<G: Generator>(recipe: G, files: &Folder, job: Job) -> Outcome<Level> {
        Ok(recipe.level(files, job)?)
    }
    let recipe = (recipe, length, folder);
    // SAFETY: by the header's contract.
    guard(|| unsafe {
        let progress = Progress::new(progress, user);
        match text("generator", generator)? {
            site::Recipe::NOUN => build(recipe, progress, level, plain::<site::Recipe>),
            city::Recipe::NOUN => build(recipe, progress, level, plain::<city::Recipe>),
            scan::Recipe::NOUN => build(recipe, progress, level, plain::<scan::Recipe>),
            other => Err(InvalidValue::new("generator", other, "one that this release has").into()),
        }
    })
}

/// Gives a new handle to the level's model. The caller owns it until `gw_model_destroy`, and it may
/// outlive the level.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_level_model(level: GwLevel, model: *mut GwModel) -> GwStatus {
    // SAFETY: by the header's contract.
    let model = unsafe { output("model", model) };
    handles::give(level, model, |level: &LevelState| handles::share(level.model.clone()))
}

/// Gives a new handle to the level's terrain, after every cut. The caller owns it until
/// `gw_heightfield_destroy`, and it may outlive the level. A scan has none, and gives the null handle.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_level_terrain(level: GwLevel, field: *mut GwHeightfield) -> GwStatus {
    // SAFETY: by the header's contract.
    let field = unsafe { output("field", field) };
    handles::give(level, field, |level: &LevelState| {
        level.terrain.clone().map_or(0, handles::share)
    })
}

/// Lists what the check found. A sound level has only warnings.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_level_problems(
    level: GwLevel,
    problems: *mut GwProblem,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let problems = unsafe { Buffer::new("problems", problems, capacity, count) };
    handles::list(level, problems, |level: &LevelState, problems| level.problems.list(problems))
}

/// Lists each problem's place and whether it is a warning, in the order of `gw_level_problems`.
///
/// Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_level_problem_infos(
    level: GwLevel,
    infos: *mut GwProblemInfo,
    capacity: usize,
    count: *mut usize,
) -> GwStatus {
    // SAFETY: by the header's contract.
    let infos = unsafe { Buffer::new("infos", infos, capacity, count) };
    handles::list(level, infos, |level: &LevelState, infos| infos.copy(&level.problem_infos))
}

/// Destroys a level. Calls on other threads finish safely, but the text of its problems is gone.
///
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn gw_level_destroy(level: GwLevel) -> GwStatus {
    handles::destroy::<LevelState>(level)
}
