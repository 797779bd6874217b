//! What a proof may take. It is counted in steps and bytes, so a verdict is the same on every machine.

/// For one `prove` block.
#[derive(Clone, Copy)]
pub struct Budget {
    /// One is about an instruction's work.
    pub steps: u64,
    pub bytes: u64,
    /// A list that is gone through has up to so many elements, or more where the program counts further.
    pub list_length: u64,
}

impl Budget {
    pub const USUAL: Budget = Budget { steps: 500_000_000, bytes: 1 << 30, list_length: 4 };
}

#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub steps: u64,
    /// Of the search under way.
    pub states: usize,
    pub ticks: usize,
}

/// What has run out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spent {
    Steps,
    Memory,
}

const STEPS_BETWEEN_REPORTS: u64 = 2_000_000;

pub struct Meter<'a> {
    pub budget: Budget,
    pub progress: Progress,
    /// Of the work at hand, which may be less than the budget.
    limit: u64,
    next_report: u64,
    report: &'a mut dyn FnMut(Progress),
}

impl<'a> Meter<'a> {
    pub fn new(budget: Budget, report: &'a mut dyn FnMut(Progress)) -> Meter<'a> {
        Meter {
            budget,
            progress: Progress::default(),
            limit: budget.steps,
            next_report: STEPS_BETWEEN_REPORTS,
            report,
        }
    }

    pub fn spend(&mut self, steps: u64) -> Result<(), Spent> {
        self.progress.steps = self.progress.steps.saturating_add(steps);
        if self.progress.steps >= self.next_report {
            self.next_report = self.progress.steps.saturating_add(STEPS_BETWEEN_REPORTS);
            (self.report)(self.progress);
        }
        if self.progress.steps > self.limit { Err(Spent::Steps) } else { Ok(()) }
    }

    pub fn left(&self) -> u64 {
        self.limit.saturating_sub(self.progress.steps)
    }

    /// Gives the work only one of so many parts of what is left, so that a hopeless search starves no other.
    pub fn with_part<T>(&mut self, parts: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.with_steps(self.left() / parts, work)
    }

    /// Gives it all but that.
    pub fn keeping_part<T>(&mut self, parts: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.with_steps(self.left() - self.left() / parts, work)
    }

    fn with_steps<T>(&mut self, steps: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let whole = self.limit;
        self.limit = whole.min(self.progress.steps + steps);
        let result = work(self);
        self.limit = whole;
        result
    }
}
