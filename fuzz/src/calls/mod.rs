//! Sequences of C calls. Every pointer is null or valid, as the header requires; nothing else is kept to.
//!
//! Besides not crashing, a call must refuse a dead handle, explain a failure, stay within its buffers and
//! leave what it gave fit to be destroyed.

mod arguments;
mod callbacks;
mod content;
mod finalize;
mod ground;
mod handles;
mod traffic;

use std::cell::{Cell, RefCell};

use self::arguments::Call;
use self::handles::Handles;

/// Makes one call. It takes every pointer from the [`Call`], which keeps it valid for its count.
type Step = unsafe fn(&Call) -> groundwork::GwStatus;

/// Declares a module's `STEPS`. Each is an expression in which `$call` is the [`Call`].
macro_rules! steps {
    ($call:ident; $($step:expr,)*) => {
        #[allow(unused_unsafe, reason = "some of the functions take no pointer")]
        // SAFETY: by the contract of a `Step`.
        pub(super) const STEPS: &[super::Step] = &[$(|$call| unsafe { $step }),*];
    };
}
use steps;

const STEPS: [&[Step]; 4] = [ground::STEPS, finalize::STEPS, content::STEPS, traffic::STEPS];
const MAX_DEPTH: u8 = 3;

/// The program that calls the library. Once its input runs out it reads zeros, which are always harmless.
struct Caller {
    input: RefCell<std::vec::IntoIter<u8>>,
    handles: RefCell<Handles>,
    depth: Cell<u8>,
}

impl Caller {
    fn new(input: &[u8]) -> Self {
        let input = RefCell::new(Vec::from(input).into_iter());
        Self { input, handles: Handles::shared().into(), depth: Cell::new(0) }
    }

    fn unread(&self) -> usize {
        self.input.borrow().len()
    }

    fn byte(&self) -> u8 {
        self.input.borrow_mut().next().unwrap_or_default()
    }

    /// The first choice is the sound one, and is taken more than half of the time.
    fn pick<T: Copy>(&self, choices: &[T]) -> T {
        choices[usize::from(self.byte().saturating_sub(128)) % choices.len()]
    }

    fn number(&self) -> f64 {
        let edges =
            [f64::NAN, f64::INFINITY, -f64::INFINITY, f64::MAX, f64::MIN, 5e-324, 1e-9, 0.01];
        let far = [1e3, -1e3, 1e5, 4.9e6, 1e7, -1e7, 1e19, -1e19];
        match usize::from(self.byte()) {
            byte @ ..160 => byte as f64 / 4.0,
            byte @ ..240 => (160.0 - byte as f64) / 2.0,
            byte => [edges, far].as_flattened()[byte - 240],
        }
    }

    fn whole(&self) -> u32 {
        match self.byte() {
            byte @ ..200 => u32::from(byte % 8),
            255 => u32::MAX,
            byte => 1 << (byte % 32),
        }
    }

    fn step(&self) {
        let count: usize = STEPS.iter().map(|steps| steps.len()).sum();
        let step = STEPS.into_iter().flatten().nth(usize::from(self.byte()) % count).unwrap();
        let call = Call::new(self);
        // SAFETY: `call` outlives the step.
        let status = unsafe { step(&call) };
        call.finish(status);
    }

    /// What a callback does before it answers: it may call the library again, and may fail.
    fn interfere(&self) -> i32 {
        let byte = self.byte();
        if byte >= 224 && self.depth.get() < MAX_DEPTH {
            self.depth.update(|depth| depth + 1);
            self.step();
            self.depth.update(|depth| depth - 1);
        }
        i32::from(matches!(byte, 220..226))
    }
}

pub fn run(input: &[u8]) {
    let caller = Caller::new(input);
    while caller.unread() > 0 {
        caller.step();
    }
    handles::destroy_all(&caller);
}

/// Each step with mild arguments, after the first two of its list, which make what it needs.
pub fn seeds() -> Vec<Vec<u8>> {
    let (mut seeds, mut first) = (Vec::new(), 0);
    for steps in STEPS {
        for last in first..first + steps.len() {
            let (caller, mut seed) = (Caller::new(&[]), Vec::new());
            for step in [first, first + 1, last] {
                let input = [&[u8::try_from(step).unwrap()], &[2; 512][..]].concat();
                caller.input.replace(input.clone().into_iter());
                caller.step();
                seed.extend(&input[..input.len() - caller.unread()]);
            }
            handles::destroy_all(&caller);
            seeds.push(seed);
        }
        first += steps.len();
    }
    seeds
}
