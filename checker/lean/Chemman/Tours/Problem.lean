import Chemman.Basic.Cycle

/-!
Stops, ports, legs and tours, as "Tours" in `docs/formats/proofs.md` defines them.
Every stop is required.
Nothing in this folder knows of mazes or matrices.
-/

namespace Chemman

/-- A table of legs. Stop 0 is the depot. -/
structure Problem where
  stops : Nat
  /-- How many ports a stop has. -/
  ports : Nat → Nat
  /-- The number of a stop's first end. It only says how a proof's numbers are read. -/
  firstEnd : Nat → Nat
  /-- The price of leaving a stop by another port than the one of arrival, if that is allowed. -/
  switchPrice : Option Nat
  /-- The cost from a stop and its port to a stop and its port, if there is such a leg. -/
  cost : Nat → Nat → Nat → Nat → Option Int

structure Leg where
  source : Nat
  target : Nat
  departure : Nat
  arrival : Nat
  cost : Int

/-- The way through a stop, from one of its ends to another. -/
structure Pass where
  stop : Nat
  arrival : Nat
  departure : Nat
  isSwitch : Bool

namespace Problem

variable (P : Problem)

def ends : Nat := P.firstEnd P.stops

def arrival (stop port : Nat) : Nat := P.firstEnd stop + port

def departure (stop port : Nat) : Nat := P.firstEnd stop + P.ports stop + port

def endsOf (stop : Nat) : List Nat := List.range' (P.firstEnd stop) (2 * P.ports stop)

def leg (a p b q : Nat) (cost : Int) : Leg := ⟨a, b, P.departure a p, P.arrival b q, cost⟩

def pass (stop p q : Nat) : Pass := ⟨stop, P.arrival stop p, P.departure stop q, p != q⟩

/-- Whether a tour may arrive at the stop by port `p` and leave by port `q`. -/
abbrev Allows (stop p q : Nat) : Prop :=
  p < P.ports stop ∧ q < P.ports stop ∧ (p = q ∨ P.switchPrice.isSome)

/-- All legs from stop `a` to stop `b`. -/
def legs (a b : Nat) : List Leg :=
  (List.range (P.ports a)).flatMap fun p =>
    (List.range (P.ports b)).filterMap fun q => (P.cost a p b q).map (P.leg a p b q)

/-- All passes that a stop allows. -/
def passes (stop : Nat) : List Pass :=
  (List.range (P.ports stop)).flatMap fun p =>
    (if P.switchPrice.isSome then List.range (P.ports stop) else [p]).map (P.pass stop p)

def allPasses : List Pass := (List.range P.stops).flatMap P.passes

/-- The price of a switch. Where there is none, no tour pays it. -/
def price : Int := (P.switchPrice.getD 0 : Nat)

theorem of_mem_legs {P : Problem} {a b : Nat} {leg : Leg} (h : leg ∈ P.legs a b) :
    leg.source = a ∧ leg.target = b := by
  simp only [legs, List.mem_flatMap, List.mem_filterMap, Option.map_eq_some_iff] at h
  obtain ⟨_, _, _, _, _, _, rfl⟩ := h
  exact ⟨rfl, rfl⟩

end Problem

/-- A cycle through all stops, with the ports by which it enters and leaves each. -/
structure Tour (P : Problem) extends Cycle P.stops where
  enter : Nat → Nat
  leave : Nat → Nat
  allowed : ∀ s < P.stops, P.Allows s (enter s) (leave s)
  connected : ∀ s < P.stops, (P.cost s (leave s) (next s) (enter (next s))).isSome

namespace Tour

variable {P : Problem} (t : Tour P)

def arrival (s : Nat) : Nat := P.arrival s (t.enter s)

def departure (s : Nat) : Nat := P.departure s (t.leave s)

/-- The cost of the leg out of a stop. -/
def legCost (s : Nat) : Int := (P.cost s (t.leave s) (t.next s) (t.enter (t.next s))).getD 0

def switches (s : Nat) : Bool := t.enter s != t.leave s

def leg (s : Nat) : Leg := ⟨s, t.next s, t.departure s, t.arrival (t.next s), t.legCost s⟩

def pass (s : Nat) : Pass := ⟨s, t.arrival s, t.departure s, t.switches s⟩

def cost : Int := ∑ s ∈ List.range P.stops, (t.legCost s + P.price * (t.switches s).toInt)

variable {s : Nat}

theorem cost_eq_some (hs : s < P.stops) :
    P.cost s (t.leave s) (t.next s) (t.enter (t.next s)) = some (t.legCost s) := by
  obtain ⟨c, h⟩ := Option.isSome_iff_exists.mp (t.connected s hs)
  simp [legCost, h]

theorem leg_mem (hs : s < P.stops) : t.leg s ∈ P.legs s (t.next s) := by
  simp only [Problem.legs, List.mem_flatMap, List.mem_filterMap, List.mem_range]
  refine ⟨_, (t.allowed s hs).2.1, _, (t.allowed _ (t.next_lt hs)).1, ?_⟩
  rw [t.cost_eq_some hs]; rfl

theorem pass_mem (hs : s < P.stops) : t.pass s ∈ P.passes s := by
  have := t.allowed s hs
  simp only [Problem.passes, List.mem_flatMap, List.mem_map]
  exact ⟨t.enter s, by grind, t.leave s, by grind, rfl⟩

theorem pass_mem_all (hs : s < P.stops) : t.pass s ∈ P.allPasses :=
  List.mem_flatMap.mpr ⟨s, List.mem_range.mpr hs, t.pass_mem hs⟩

theorem ends_mem (hs : s < P.stops) : t.arrival s ∈ P.endsOf s ∧ t.departure s ∈ P.endsOf s := by
  have := t.allowed s hs
  simp only [Problem.endsOf, List.mem_range'_1, arrival, departure, Problem.arrival,
    Problem.departure]
  omega

end Tour

/-- A stop with one of its ports. -/
structure Visit where
  stop : Nat
  port : Nat

def Problem.between (P : Problem) (hop : Visit × Visit) : Option Int :=
  P.cost hop.1.stop hop.1.port hop.2.stop hop.2.port

/-- A list of visits, one to each stop and the depot's first, is a tour with straight passes. -/
theorem Problem.exists_tour (P : Problem) (home : Visit) (rest : List Visit)
    (depot : home.stop = 0) (visits : ((home :: rest).map (·.stop)).Perm (List.range P.stops))
    (ports : ∀ v ∈ home :: rest, v.port < P.ports v.stop)
    (legs : ∀ hop ∈ hops (home :: (rest ++ [home])), (P.between hop).isSome) :
    ∃ t : Tour P, t.cost = ∑ hop ∈ hops (home :: (rest ++ [home])), (P.between hop).getD 0 := by
  have distinct := visits.nodup_iff.mpr List.nodup_range
  obtain ⟨next, follows⟩ := exists_map_eq _ (rest.map (·.stop) ++ [0]) distinct (by simp)
  obtain ⟨port, hport⟩ := exists_map_eq _ ((home :: rest).map (·.port)) distinct (by simp)
  rw [List.map_map, List.map_inj_left] at hport
  let c : Cycle P.stops := ⟨rest.map (·.stop), next, depot ▸ visits, by simpa [depot] using follows⟩
  have listed : home :: (rest ++ [home]) = (0 :: (c.others ++ [0])).map fun s => ⟨s, port s⟩ := by
    have same : ∀ v ∈ home :: rest, ⟨v.stop, port v.stop⟩ = v := fun v hv => by
      rw [show port v.stop = v.port from hport v hv]
    have others := List.map_congr_left (g := id) fun v hv => same v (.tail _ hv)
    simp [c, Function.comp_def, others, depot ▸ same home (.head _)]
  rw [listed, hops_map] at legs ⊢
  refine ⟨⟨c, port, port, fun s hs => ?_, fun s hs => ?_⟩, ?_⟩
  · obtain ⟨v, hv, rfl⟩ := List.mem_map.mp (visits.mem_iff.mpr (List.mem_range.mpr hs))
    grind
  · rw [c.hops_eq] at legs
    exact legs _ (List.mem_map_of_mem (List.mem_map_of_mem (c.mem_iff.mpr hs)))
  · rw [sum_map]
    refine .trans ?_ (c.sum_hops fun a b => (P.cost a (port a) b (port b)).getD 0)
    simp [Tour.cost, Tour.legCost, Tour.switches]

end Chemman
