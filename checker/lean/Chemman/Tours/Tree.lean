import Chemman.Basic.Prim
import Chemman.Tours.Problem
import Chemman.Tours.Proof

/-! The bound of a 1-tree under prices (Held and Karp, 1970),
which `docs/formats/proofs.md` calls T. -/

namespace Chemman

structure Prices where
  ofEnds : Array Int
  levels : Array Int

namespace Prices

variable (P : Problem) (p : Prices)

def ofEnd (e : Nat) : Int := p.ofEnds.getD e 0

def level (stop : Nat) : Int := p.levels.getD stop 0

def ofLeg (leg : Leg) : Int := unit * leg.cost - p.ofEnd leg.departure - p.ofEnd leg.arrival

def ofPass (pass : Pass) : Int :=
  p.ofEnd pass.arrival + p.ofEnd pass.departure + unit * (P.price * pass.isSwitch.toInt)

/-- The lightest leg from `a` to `b`, but no more than `limit`. -/
def lightest (limit : Int) (a b : Nat) : Int := least limit (P.legs a b) p.ofLeg

def ofPair (a b : Nat) : Int :=
  let limit := max (p.level a) (p.level b)
  min (p.lightest P limit a b) (p.lightest P limit b a)

/-- The lower bound T. -/
def value : Int :=
  let others := List.range' 1 (P.stops - 1)
  lightestTree (p.ofPair P) others +
    least (p.level 0) others (p.lightest P (p.level 0) 0 ·) +
    least (p.level 0) others (p.lightest P (p.level 0) · 0) +
    ∑ s ∈ List.range P.stops, least (p.ofPass P (P.pass s 0 0)) (P.passes s) (p.ofPass P)

variable {P} (t : Tour P)

/-- Each price is taken off a leg and added to a pass. -/
theorem cost_eq : unit * t.cost = ∑ s ∈ List.range P.stops, p.ofLeg (t.leg s) +
    ∑ s ∈ List.range P.stops, p.ofPass P (t.pass s) := by
  have := t.sum_next fun s => p.ofEnd (t.arrival s)
  simp only [Tour.cost, ofLeg, ofPass, Tour.leg, Tour.pass, sum_add, sum_sub, mul_sum, Int.mul_add]
  omega

theorem value_le (many : 1 < P.stops) : p.value P ≤ unit * t.cost := by
  have through : t.others.Perm (List.range' 1 (P.stops - 1)) := by
    have range : List.range P.stops = 0 :: List.range' 1 (P.stops - 1) := by
      rw [List.range_eq_range', ← List.range'_succ (s := 0) (step := 1)]; congr; omega
    exact (t.visits.trans (.of_eq range)).cons_inv
  have nonempty : t.others ≠ [] := List.ne_nil_of_length_pos (by simp [through.length_eq]; omega)
  -- The tour is a leg out of the depot, a path through the other stops, and a leg back.
  let first := t.others.head nonempty
  let last := t.others.getLast nonempty
  have parts : hops (0 :: (t.others ++ [0])) = (0, first) :: (hops t.others ++ [(last, 0)]) := by
    have back := hops_append t.others.dropLast last [0]
    rw [List.append_cons, List.dropLast_concat_getLast] at back
    rw [← show hops (t.others ++ [0]) = hops t.others ++ [(last, 0)] from back]
    rw [← List.cons_head_tail nonempty]; rfl
  have light : ∀ hop ∈ hops (0 :: (t.others ++ [0])), ∀ limit,
      p.lightest P limit hop.1 hop.2 ≤ p.ofLeg (t.leg hop.1) := by
    rw [t.hops_eq, List.forall_mem_map]
    exact fun s hs _ => least_le (t.leg_mem (t.mem_iff.mp hs))
  have legs := t.sum_hops fun s _ => p.ofLeg (t.leg s)
  simp only [parts, sum_cons, sum_append, sum_nil] at legs light
  have out := Int.le_trans (least_le (start := p.level 0) (f := (p.lightest P (p.level 0) 0 ·))
    (through.mem_iff.mp (List.head_mem nonempty))) (light (0, first) (by simp) _)
  have back := Int.le_trans (least_le (start := p.level 0) (f := (p.lightest P (p.level 0) · 0))
    (through.mem_iff.mp (List.getLast_mem nonempty))) (light (last, 0) (by simp) _)
  have tree := Int.le_trans
    (lightestTree_le (weight := p.ofPair P) (by simp [ofPair, Int.max_comm, Int.min_comm]) through)
    (sum_le_sum fun hop mem => Int.le_trans (Int.min_le_left ..) (light hop (by simp [mem]) _))
  have passes := sum_le_sum fun s hs => least_le (start := p.ofPass P (P.pass s 0 0))
    (f := p.ofPass P) (t.pass_mem (List.mem_range.mp hs))
  simp only [value, p.cost_eq t] at out back ⊢
  omega

end Prices

end Chemman
