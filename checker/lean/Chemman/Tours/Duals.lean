import Chemman.Tours.Live
import Chemman.Tours.Row

/-!
Weak duality: any multipliers of rows that a tour obeys give a lower bound on its cost.
"Multipliers" in `docs/formats/proofs.md` calls that bound V, and a reduced cost r.
-/

namespace Chemman

/-- A step's multipliers, each with its row. -/
structure Duals where
  enter : Array Int
  leave : Array Int
  rows : List (Row × Int)

/-- Finds the rows of the multipliers among the cuts so far and the branches above the node. -/
def Multipliers.duals (P : Problem) (m : Multipliers) (cuts : Array Row) (path : List Row) :
    Checked Duals := do
  ensure (m.enter.size ∈ [0, P.stops] ∧ m.leave.size ∈ [0, P.stops])
    s!"enter and leave must each be empty or have {P.stops} entries"
  ensure (m.branches.length = path.length) s!"branches must have {path.length} entries"
  let ofCuts ← m.cuts.mapM fun (number, y) =>
    if h : number < cuts.size then .ok (cuts[number], y) else .error s!"cut {number} is not defined"
  let rows := ofCuts ++ path.zip m.branches
  ensure (rows.all (0 ≤ ·.2)) "the multiplier of a cut or a branch is negative"
  return ⟨m.enter, m.leave, rows⟩

variable {P : Problem}

/-- The tour obeys each row, and no multiplier is negative. -/
def Tour.Meets (t : Tour P) (d : Duals) : Prop := ∀ entry ∈ d.rows, t.Obeys entry.1 ∧ 0 ≤ entry.2

theorem Multipliers.duals_sound {m : Multipliers} {cuts path d} (h : m.duals P cuts path = .ok d)
    {t : Tour P} (hcuts : ∀ row ∈ cuts, t.Obeys row) (hpath : ∀ row ∈ path, t.Obeys row) :
    t.Meets d := by
  unfold duals at h
  unfold_checks at h
  obtain ⟨_, _, ofCuts, found, signs, rfl⟩ := h
  refine fun entry mem => ⟨?_, of_decide_eq_true (List.all_eq_true.mp signs entry mem)⟩
  rcases List.mem_append.mp mem with mem | mem
  · obtain ⟨_, h⟩ := of_mapM_eq_ok found entry mem
    split at h <;> cases h
    exact hcuts _ (Array.getElem_mem _)
  · exact hpath _ (List.of_mem_zip mem).1

namespace Duals

variable (d : Duals)

/-- What the rows take off a leg. Most take nothing, and skipping them spares large numbers. -/
def charge (leg : Leg) : Int :=
  d.rows.foldl (init := 0) fun total (row, y) =>
    let coefficient := row.leg leg
    if coefficient = 0 then total else total + y * coefficient

theorem charge_eq (leg : Leg) : d.charge leg = ∑ entry ∈ d.rows, entry.2 * entry.1.leg leg := by
  unfold charge sum
  congr; funext total (row, y)
  by_cases zero : row.leg leg = 0 <;> simp [zero]

/-- The reduced cost of a leg. -/
def ofLeg (leg : Leg) : Int :=
  unit * leg.cost - d.leave.getD leg.source 0 - d.enter.getD leg.target 0 - d.charge leg

/-- The reduced cost of a stop's switch. -/
def ofSwitch (P : Problem) (stop : Nat) : Int :=
  unit * P.price - ∑ entry ∈ d.rows, entry.2 * entry.1.switch stop

/-- The sum of each multiplier times its row's right side. -/
def right (P : Problem) : Int :=
  ∑ s ∈ List.range P.stops, (d.enter.getD s 0 + d.leave.getD s 0) +
    ∑ entry ∈ d.rows, entry.2 * entry.1.right

/-- The lower bound V. -/
def value (P : Problem) (live : Groups) : Int :=
  d.right P +
    ∑ s ∈ List.range P.stops,
      (if P.switchPrice.isSome ∧ 1 < P.ports s then min (d.ofSwitch P s) 0 else 0) +
    ∑ group ∈ live, least 0 group d.ofLeg

variable {d} {t : Tour P} {live : Groups}

/-- A tour costs at least the right sides and the reduced costs of what it uses. -/
theorem right_add_reduced_le (meets : t.Meets d) :
    d.right P + ∑ s ∈ List.range P.stops,
      (d.ofLeg (t.leg s) + d.ofSwitch P s * (t.switches s).toInt) ≤ unit * t.cost := by
  have rows := sum_le_sum fun entry mem =>
    Int.mul_le_mul_of_nonneg_left (meets entry mem).1 (meets entry mem).2
  simp only [Tour.left, ← mul_sum (l := List.range P.stops)] at rows
  rw [sum_comm] at rows
  have entered := t.sum_next (d.enter.getD · 0)
  simp only [right, ofLeg, charge_eq, ofSwitch, Tour.cost, Tour.leg, Int.sub_mul, Int.mul_add,
    Int.mul_assoc, ← mul_sum (l := List.range P.stops), ← sum_mul (l := d.rows), sum_add, sum_sub]
    at rows ⊢
  omega

/-- A tour costs at least V, and the positive reduced cost of any of its legs on top. -/
theorem value_add_le (meets : t.Meets d) (within : t.Within live) {s : Nat} (hs : s < P.stops) :
    d.value P live + max (d.ofLeg (t.leg s)) 0 ≤ unit * t.cost := by
  have total := right_add_reduced_le meets
  have negative := within.sum_least_le d.ofLeg
  have positive := le_sum_of_mem (f := fun s => max (d.ofLeg (t.leg s)) 0) (by omega)
    (List.mem_range.mpr hs)
  have parts := sum_congr (l := List.range P.stops) (f := fun s => d.ofLeg (t.leg s))
    (g := fun s => min (d.ofLeg (t.leg s)) 0 + max (d.ofLeg (t.leg s)) 0) (by omega)
  have switches : ∑ s ∈ List.range P.stops,
        (if P.switchPrice.isSome ∧ 1 < P.ports s then min (d.ofSwitch P s) 0 else 0) ≤
      ∑ s ∈ List.range P.stops, d.ofSwitch P s * (t.switches s).toInt :=
    sum_le_sum fun s hs => by
      have := t.allowed s (List.mem_range.mp hs)
      cases h : t.switches s <;> simp only [Bool.toInt_false, Bool.toInt_true] <;>
        grind [Tour.switches]
  rw [sum_add] at total parts
  unfold value
  omega

end Duals

end Chemman
