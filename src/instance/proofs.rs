//! Proofs about instances. The checker knows only costs and a state graph; scores, scales and
//! identities are matched here.

use super::{Instance, Score};
use crate::error::Result;
use crate::proof::{Certificate, Proof, StateSpace};
use crate::solver::problem::Cost;

impl Proof {
    /// The proof for an instance whose tours all cost less than `ceiling`. A certificate that
    /// reaches it shows that there are none, unless the problem leaves some routes out.
    pub(crate) fn below(instance: &Instance, certificate: Certificate, ceiling: Cost) -> Self {
        let left_out = instance.game.routing().and_then(StateSpace::cost_of_left_out);
        let is_infeasible = certificate.bound >= ceiling && left_out.is_none();
        let bound = certificate.bound.min(ceiling).min(left_out.unwrap_or(ceiling));
        let certificate = Certificate { bound, ..certificate };
        let mut proof = Self::new(instance.identity(), certificate, instance.file.clone());
        if is_infeasible {
            proof.claim_infeasible();
        }
        proof
    }

    /// The bound on the score that the proof claims.
    pub(crate) fn claim(&self, instance: &Instance) -> Option<Score> {
        Some(instance.kind.sense.score(instance.game.routing()?.base_score(), self.bound()))
    }

    /// Checks the proof in integer arithmetic, and returns the score that no route can beat. With
    /// places, that is in the proof's own units: [`Instance::length_bound`] and [`Instance::assess`]
    /// know them.
    ///
    /// # Errors
    /// [`ErrorKind::Rejected`](crate::ErrorKind::Rejected), with the step that fails, unless the
    /// proof shows its claim for this very instance.
    pub fn verify(&self, instance: &Instance) -> Result<Score> {
        instance.routing("verify")?;
        let identity = self.identity();
        instance.check_proof_identity(&identity).map_err(|why| self.reject_header(why))?;
        let rescaled = instance.rescaled(identity.scale).map_err(|why| self.reject_header(why))?;
        self.check(rescaled.as_ref().unwrap_or(instance).routing("verify")?)?;
        let mut claim = self.claim(instance).expect("the game has tours");
        claim.set_scaling(identity.scale, instance.scaling());
        Ok(claim)
    }
}
