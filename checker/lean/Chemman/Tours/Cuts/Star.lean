import Chemman.Tours.Row

/-!
Star inequalities (Fleischmann, 1988): nested handles, and an odd number of teeth that reach from
the innermost to the outside. The proof follows the four steps in `docs/formats/proofs.md`.
-/

namespace Chemman

/-- A tooth of a star: a set of stops, and its weight. -/
structure StarTooth where
  stops : BitSet
  weight : Nat

def StarTooth.has (tooth : StarTooth) (stop : Nat) : Bool := tooth.stops.has stop

/-- The largest step between two consecutive levels that occur. -/
def largestGap (levels : List Nat) : Nat :=
  levels.foldl (init := 0) fun gap low =>
    max gap ((levels.filter (low < ·)).min?.getD low - low)

/--
What the proof needs of a tooth with `height` handles: it has a stop of level 0, it is not all
stops, and among any `weight` levels in a row it has a stop.
-/
abbrev StarTooth.Spans (tooth : StarTooth) (n height : Nat) (level : Nat → Nat) (stops : List Nat) :
    Prop :=
  stops.all (fun s => s < n ∧ tooth.has s) ∧
  stops.any (level · = 0) ∧
  (List.range n).any (!tooth.has ·) ∧
  (List.range height).all fun i => stops.any fun s => i < level s ∧ level s ≤ i + tooth.weight

def StarTooth.read (n height : Nat) (level : Nat → Nat) (stops : List Nat) : Checked StarTooth := do
  let tooth : StarTooth := ⟨.ofList n stops, largestGap (stops.map level)⟩
  ensure (tooth.Spans n height level stops) s!"a tooth lacks a stop of level 0 or of level {height}"
  return tooth

/-- The coefficient of a leg between two stops. Handle `i + 1` is the stops of a level above `i`. -/
def starCount (level : Nat → Nat) (teeth : List StarTooth) (a b : Nat) : Int :=
  ((level a : Int) - level b).natAbs + ∑ tooth ∈ teeth, tooth.weight * crosses tooth.has a b

def starRow (P : Problem) (layers listed : List (List Nat)) : Checked Row := do
  P.ensureStops (layers.flatten ++ listed.flatten)
  ensure layers.flatten.Nodup "a stop is listed twice in the layers"
  ensure (listed.length % 2 = 1 ∧ 3 ≤ listed.length) "a star needs 3, 5, 7 or more teeth"
  let levels := tabulate 0 ((layers.zipIdx 1).flatMap fun (layer, i) => layer.map (·, i))
  let level (stop : Nat) := min (levels.getD stop 0) layers.length
  let teeth ← listed.mapM (StarTooth.read P.stops layers.length level)
  ensure (listed.flatten.Nodup ∧
      (List.range P.stops).all fun s => ∑ tooth ∈ teeth, (tooth.has s).toInt ≤ 1)
    "a stop is listed twice in the teeth"
  return {
    leg := fun leg => starCount level teeth leg.source leg.target
    right := (listed.length + 1) * layers.length + 2 * ∑ tooth ∈ teeth, tooth.weight }

namespace Cycle

variable {n : Nat} (c : Cycle n) (level : Nat → Nat) (tooth : StarTooth)

def crossings (set : Nat → Bool) : Int := ∑ s ∈ List.range n, crosses set s (c.next s)

/-- How often the cycle leaves a set from a stop of level `i` or more. -/
def exits (set : Nat → Bool) (i : Nat) : Int :=
  ∑ s ∈ List.range n, (set s && !set (c.next s) && i ≤ level s).toInt

theorem exits_nonneg (set : Nat → Bool) (i : Nat) : 0 ≤ c.exits level set i :=
  sum_nonneg fun _ _ => toInt_nonneg _

/-- The cycle enters a set as often as it leaves it. -/
theorem crossings_eq (set : Nat → Bool) : c.crossings set = 2 * c.exits level set 0 := by
  have each := sum_congr (l := List.range n)
    (f := fun s => crosses set s (c.next s) + (set s).toInt)
    (g := fun s => 2 * (set s && !set (c.next s) && 0 ≤ level s).toInt + (set (c.next s)).toInt)
    fun s _ => by unfold crosses; cases set s <;> cases set (c.next s) <;> simp
  rw [sum_add, sum_add, mul_sum, c.sum_next fun s => (set s).toInt] at each
  unfold crossings exits
  omega

/-- No leg within the tooth crosses the handle of the levels from `i` up. -/
def spares (i : Nat) : Bool :=
  (List.range n).all fun s =>
    tooth.has s ∧ tooth.has (c.next s) → (i ≤ level s ↔ i ≤ level (c.next s))

/-- The stops of a tooth between two spared handles need a path of their own. -/
theorem exits_lt {low high a b : Nat} (hlow : c.spares level tooth low)
    (hhigh : c.spares level tooth high) (ha : a < n) (hb : b < n)
    (between : tooth.has a ∧ low ≤ level a ∧ level a < high) (outside : ¬tooth.has b) :
    c.exits level tooth.has high + 1 ≤ c.exits level tooth.has low := by
  obtain ⟨s, hs, here, there⟩ := c.leaves (fun s => tooth.has s ∧ low ≤ level s ∧ level s < high)
    ha hb between fun h => outside h.1
  simp only [spares, List.all_eq_true, List.mem_range, decide_eq_true_eq] at hlow hhigh
  have gone : tooth.has (c.next s) = false := by
    have := hlow s hs
    have := hhigh s hs
    clear hlow hhigh
    grind only
  suffices 1 ≤ c.exits level tooth.has low - c.exits level tooth.has high by omega
  rw [exits, exits, ← sum_sub]
  refine Int.le_trans ?_ (le_sum_of_mem (fun s _ => ?_) (List.mem_range.mpr hs))
  · simp [here, gone, Nat.not_le.mpr here.2.2]
  · clear hlow hhigh
    grind [Bool.toInt]

/-- How many of the `count` handles above level `i` the tooth spares. -/
def spared (i count : Nat) : Int := ∑ j ∈ List.range' i count, (c.spares level tooth (j + 1)).toInt

theorem spared_le (i count : Nat) : c.spared level tooth i count ≤ count := by
  simpa [spared] using sum_le_sum (l := List.range' i count) fun j _ =>
    toInt_le_one (c.spares level tooth (j + 1))

theorem spared_add (i a b : Nat) :
    c.spared level tooth i (a + b) = c.spared level tooth i a + c.spared level tooth (i + a) b := by
  simp only [spared, ← List.range'_append_1, sum_append]

variable {level tooth} {height : Nat} {stops : List Nat}

/-- Going down from the top, each `weight` spared handles take one more path. -/
theorem spared_le_exits (top : ∀ s, level s ≤ height) (spans : tooth.Spans n height level stops)
    (i : Nat) : ∃ high > i, c.spares level tooth high ∧
      c.spared level tooth i (height - i) ≤ tooth.weight * c.exits level tooth.has high := by
  by_cases hi : i < height
  case neg =>
    refine ⟨i + 1, by omega, List.all_eq_true.mpr fun s _ => decide_eq_true ?_, ?_⟩
    · have := top s; have := top (c.next s); omega
    · rw [show height - i = 0 by omega]
      exact Int.mul_nonneg (Int.natCast_nonneg _) (c.exits_nonneg ..)
  cases isSpared : c.spares level tooth (i + 1)
  · obtain ⟨high, _, hhigh, h⟩ := spared_le_exits top spans (i + 1)
    refine ⟨high, by omega, hhigh, ?_⟩
    rw [show height - i = height - (i + 1) + 1 by omega]
    simpa [spared, List.range'_succ, isSpared] using h
  · have ⟨members, _, notAll, dense⟩ := spans
    simp only [List.all_eq_true, List.any_eq_true, List.mem_range, decide_eq_true_eq]
      at members notAll dense
    obtain ⟨a, ha, above, below⟩ := dense i hi
    obtain ⟨b, hb, outside⟩ := notAll
    obtain ⟨high, _, hhigh, h⟩ := spared_le_exits top spans (i + tooth.weight)
    have more := c.exits_lt level tooth isSpared hhigh (members a ha).1 hb
      ⟨(members a ha).2, above, by omega⟩ (by simpa using outside)
    have more := Int.mul_le_mul_of_nonneg_left more (Int.natCast_nonneg tooth.weight)
    have step : c.spared level tooth i (height - i) ≤
        tooth.weight + c.spared level tooth (i + tooth.weight) (height - (i + tooth.weight)) := by
      by_cases fits : i + tooth.weight ≤ height
      · have := c.spared_le level tooth i tooth.weight
        rw [show height - i = tooth.weight + (height - (i + tooth.weight)) by omega, spared_add]
        omega
      · have := c.spared_le level tooth i (height - i)
        have none : c.spared level tooth (i + tooth.weight) 0 = 0 := rfl
        rw [show height - (i + tooth.weight) = 0 by omega]
        omega
    rw [Int.mul_add] at more
    exact ⟨i + 1, by omega, isSpared, by omega⟩
termination_by height - i

/-- Steps 1 and 2: a tooth pays for each handle that it spares with crossings of its own. -/
theorem tooth_pays (top : ∀ s, level s ≤ height) (spans : tooth.Spans n height level stops) :
    2 * tooth.weight + 2 * c.spared level tooth 0 height ≤
      tooth.weight * c.crossings tooth.has := by
  obtain ⟨high, _, hhigh, h⟩ := c.spared_le_exits top spans 0
  obtain ⟨members, bottom, notAll, _⟩ := spans
  simp only [List.all_eq_true, List.any_eq_true, List.mem_range, decide_eq_true_eq]
    at members notAll bottom
  obtain ⟨a, ha, lowest⟩ := bottom
  obtain ⟨b, hb, outside⟩ := notAll
  have more := c.exits_lt level tooth (low := 0) (by simp [spares]) hhigh (members a ha).1 hb
    ⟨(members a ha).2, by omega, by omega⟩ (by simpa using outside)
  have more := Int.mul_le_mul_of_nonneg_left more (Int.natCast_nonneg tooth.weight)
  rw [Int.mul_add] at more
  rw [Nat.sub_zero] at h
  rw [c.crossings_eq level, Int.mul_left_comm]
  omega

/-- Step 3: each tooth that does not spare a handle crosses it by a leg of its own. -/
theorem handle_crossed {teeth : List StarTooth} (odd : teeth.length % 2 = 1)
    (disjoint : ∀ s < n, ∑ tooth ∈ teeth, (tooth.has s).toInt ≤ 1) (i : Nat) :
    teeth.length + 1 ≤
      c.crossings (i ≤ level ·) + 2 * ∑ tooth ∈ teeth, (c.spares level tooth i).toInt := by
  let own (tooth : StarTooth) (s : Nat) := (tooth.has s).toInt * crosses (i ≤ level ·) s (c.next s)
  have nonneg (tooth s) : 0 ≤ own tooth s := Int.mul_nonneg (toInt_nonneg _) (crosses_nonneg ..)
  have each : ∀ tooth ∈ teeth,
      1 ≤ sum (List.range n) (own tooth) + (c.spares level tooth i).toInt := by
    intro tooth _
    cases h : c.spares level tooth i
    · obtain ⟨s, hs, crossing⟩ := List.all_eq_false.mp h
      have := le_sum_of_mem (fun s _ => nonneg tooth s) hs
      have : own tooth s = 1 := by grind [crosses, Bool.toInt]
      simp only [Bool.toInt_false]; omega
    · have := sum_nonneg (l := List.range n) fun s _ => nonneg tooth s
      simp only [Bool.toInt_true]; omega
  have shared : ∑ s ∈ List.range n, ∑ tooth ∈ teeth, own tooth s ≤ c.crossings (i ≤ level ·) :=
    sum_le_sum fun s hs => by
      simpa [own, sum_mul] using Int.mul_le_mul_of_nonneg_right (disjoint s (List.mem_range.mp hs))
        (crosses_nonneg (i ≤ level ·) s (c.next s))
  have each := sum_le_sum each
  rw [sum_add, sum_const, sum_comm] at each
  have even := c.crossings_eq level (i ≤ level ·)
  have := sum_nonneg (l := teeth) fun tooth _ => toInt_nonneg (c.spares level tooth i)
  simp only [own] at shared
  omega

end Cycle

/-- The difference of two levels is the number of handles between them. -/
theorem handles_between (level : Nat → Nat) (a b height : Nat) :
    ∑ i ∈ List.range height, crosses (i + 1 ≤ level ·) a b =
      ((min (level a) height : Nat) - (min (level b) height : Nat) : Int).natAbs := by
  induction height with
  | zero => simp
  | succ h ih =>
    rw [List.range_succ, sum_append, ih]
    by_cases ha : h + 1 ≤ level a <;> by_cases hb : h + 1 ≤ level b <;> simp [crosses, ha, hb] <;>
      omega

/-- Step 4: the sum over all handles and teeth. -/
theorem Cycle.star_le {n height : Nat} (c : Cycle n) {level : Nat → Nat} {teeth : List StarTooth}
    (top : ∀ s, level s ≤ height) (odd : teeth.length % 2 = 1)
    (disjoint : ∀ s < n, ∑ tooth ∈ teeth, (tooth.has s).toInt ≤ 1)
    (spans : ∀ tooth ∈ teeth, ∃ stops, tooth.Spans n height level stops) :
    (teeth.length + 1) * height + 2 * ∑ tooth ∈ teeth, tooth.weight ≤
      ∑ s ∈ List.range n, starCount level teeth s (c.next s) := by
  have handles := sum_le_sum (l := List.range height) fun i _ =>
    c.handle_crossed (level := level) odd disjoint (i + 1)
  have paid := sum_le_sum fun tooth mem => (spans tooth mem).elim fun _ => c.tooth_pays top
  rw [sum_const, List.length_range, Int.mul_comm, sum_add, mul_sum, sum_comm (m := teeth)]
    at handles
  simp only [crossings, sum_comm (m := List.range n), handles_between, Nat.min_eq_left (top _)]
    at handles
  simp only [crossings, spared, ← List.range_eq_range', sum_add, mul_sum] at paid
  simp only [starCount, sum_add, sum_comm (m := teeth), mul_sum]
  omega

theorem starRow_sound {P layers listed row} (h : starRow P layers listed = .ok row) (t : Tour P) :
    t.Obeys row := by
  unfold starRow at h
  unfold_checks at h
  obtain ⟨_, _, _, ⟨odd, _⟩, teeth, hteeth, ⟨_, disjoint⟩, rfl⟩ := h
  rw [← length_of_mapM_eq_ok hteeth] at odd ⊢
  simp only [Tour.Obeys, Tour.left, Tour.leg, Int.zero_mul, Int.add_zero]
  refine t.star_le (fun _ => Nat.min_le_right ..) odd (by simpa using disjoint) fun tooth mem => ?_
  obtain ⟨stops, h⟩ := of_mapM_eq_ok hteeth tooth mem
  unfold StarTooth.read at h
  unfold_checks at h
  exact ⟨stops, h.2 ▸ h.1⟩

end Chemman
