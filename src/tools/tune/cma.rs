//! CMA-ES, with the constants of Hansen's tutorial (2016), on a Cholesky factor as in Krause et al. (2016).
//!
//! The `cmaes` crate calls its objective itself and reads a clock. We hand a whole generation to a judge, and
//! draw choices along with the numbers.

use nalgebra::{DMatrix, DVector};

use super::random::Random;

/// It starts at 0, with steps of 1.
pub struct Cma {
    pub mean: DVector<f64>,
    step: f64,
    covariance: DMatrix<f64>,
    factor: DMatrix<f64>,
    step_path: DVector<f64>,
    covariance_path: DVector<f64>,
    generation: i32,
}

/// Longer steps than this only scatter the points.
const LONGEST_STEP: f64 = 8.0;

impl Cma {
    pub fn new(size: usize) -> Cma {
        Cma {
            mean: DVector::zeros(size),
            step: 1.0,
            covariance: DMatrix::identity(size, size),
            factor: DMatrix::identity(size, size),
            step_path: DVector::zeros(size),
            covariance_path: DVector::zeros(size),
            generation: 0,
        }
    }

    /// The noise that it is made from, and a point.
    pub fn draw(&self, random: &mut Random) -> (DVector<f64>, DVector<f64>) {
        let noise = DVector::from_fn(self.mean.len(), |_, _| random.normal());
        let point = &self.mean + &self.factor * &noise * self.step;
        (noise, point)
    }

    /// The standard deviation of the coordinate that varies most.
    pub fn width(&self) -> f64 {
        self.step * self.covariance.diagonal().iter().fold(0.0, |widest, &it| it.max(widest)).sqrt()
    }

    /// For when nothing tells the points apart.
    pub fn widen(&mut self) {
        self.step = (self.step * 1.5).min(LONGEST_STEP);
    }

    pub fn narrow_to(&mut self, width: f64) {
        self.step *= (width / self.width()).min(1.0);
    }

    /// Halfway back to the start, with half the step.
    pub fn retreat(&mut self) {
        self.mean /= 2.0;
        self.step /= 2.0;
    }

    /// `parents` are the noises of the better points, with weights that add up to 1.
    pub fn learn(&mut self, parents: &[(f64, &DVector<f64>)]) {
        if self.mean.is_empty() {
            return;
        }
        let n = self.mean.len() as f64;
        let mass = 1.0 / parents.iter().map(|(weight, _)| weight * weight).sum::<f64>();
        let step_rate = (mass + 2.0) / (n + mass + 5.0);
        let damping = 1.0 + step_rate + 2.0 * (((mass - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0);
        let path_rate = (4.0 + mass / n) / (n + 4.0 + 2.0 * mass / n);
        let rank_one = 2.0 / ((n + 1.3) * (n + 1.3) + mass);
        let rank_many =
            (2.0 * (mass - 1.75 + 1.0 / mass) / ((n + 2.0) * (n + 2.0) + mass)).min(1.0 - rank_one);
        let usual_length = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));
        let gain = |rate: f64| (rate * (2.0 - rate) * mass).sqrt();

        let noise =
            parents.iter().fold(DVector::zeros(self.mean.len()), |sum, &(weight, it)| sum + it * weight);
        let shift = &self.factor * &noise;
        self.mean += &shift * self.step;
        self.generation += 1;
        self.step_path = &self.step_path * (1.0 - step_rate) + noise * gain(step_rate);
        let length = self.step_path.norm() / usual_length;
        let built_up = (1.0 - libm::pow(1.0 - step_rate, f64::from(2 * self.generation))).sqrt();
        let is_steady = length / built_up < 1.4 + 2.0 / (n + 1.0);
        self.covariance_path *= 1.0 - path_rate;
        let mut kept = 1.0 - rank_one - rank_many;
        if is_steady {
            self.covariance_path += shift * gain(path_rate);
        } else {
            kept += rank_one * path_rate * (2.0 - path_rate);
        }
        self.covariance.ger(rank_one, &self.covariance_path, &self.covariance_path, kept);
        for &(weight, noise) in parents {
            let shift = &self.factor * noise;
            self.covariance.ger(rank_many * weight, &shift, &shift, 1.0);
        }
        // Where rounding has spoiled it, the last factor serves.
        if let Some(cholesky) = self.covariance.clone().cholesky() {
            self.factor = cholesky.unpack();
        }
        self.step = (self.step * libm::exp(step_rate / damping * (length - 1.0))).min(LONGEST_STEP);
    }
}
