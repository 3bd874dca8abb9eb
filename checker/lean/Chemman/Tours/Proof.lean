/-! What a proof file holds. `docs/formats/proofs.md` gives the meaning of each part. -/

namespace Chemman

/-- Multipliers count in this fraction of a cost. -/
def unit : Int := 16777216

/-- A set of ends as a proof writes it: all ends of some stops, and some more. -/
structure ListedSet where
  stops : List Nat
  ends : List Nat

structure Fees where
  switches : List (Nat × Int)
  ends : List (Nat × Int)

inductive Cut
  | subtour (set : ListedSet) (inside outside : Nat) (fees : Fees)
  | switch (set : ListedSet) (stop : Nat)
  | comb (handle : ListedSet) (teeth : List (ListedSet × ListedSet)) (splits : List Nat)
      (fees : Fees) (anchors : List (Nat × Nat × Nat))
  | star (layers teeth : List (List Nat))

inductive Branch
  | between (one other : ListedSet)
  | crossings (set : ListedSet) (atMost : Nat)

structure Multipliers where
  enter : Array Int
  leave : Array Int
  cuts : List (Nat × Int)
  branches : List Int

inductive Step
  | cut (cut : Cut)
  | reduce (multipliers : Multipliers)
  | branch (branch : Branch)
  | leaf (multipliers : Multipliers)
  | tree (prices levels : Array Int)

structure Proof where
  /-- The claim: no tour costs less. -/
  bound : Int
  /-- The further claim that there is no tour at all. -/
  infeasible : Bool
  /-- Each step with its line in the file. -/
  steps : List (Nat × Step)
  /-- The line of `"end"`. -/
  lastLine : Nat

/-- Why a proof is rejected. -/
structure Fault where
  line : Nat
  cause : String

end Chemman
