import Chemman.Read.Text

/-!
TSPLIB's numbers, and its distances between coordinates. They are computed in doubles, exactly as
"Distances" in `docs/formats/proofs.md` says, and they define the matrix that the theorem is about.
-/

namespace Chemman

/-- The number `± digits * 10 ^ exponent`, with no 0 at the end of `digits`. -/
structure Decimal where
  isNegative : Bool
  digits : Nat
  exponent : Int

namespace Decimal

def splitSign : List Char → Bool × List Char
  | '-' :: rest => (true, rest)
  | '+' :: rest | rest => (false, rest)

def parse? (word : String) : Option Decimal := do
  let (isNegative, chars) := splitSign word.toList
  let (mantissa, power) := chars.span (·.toLower ≠ 'e')
  let (isSmall, power) := if power.isEmpty then (false, ['0']) else splitSign power.tail
  let power : Int ← natural? (.ofList power)
  let (whole, fraction) := mantissa.span (· ≠ '.')
  let all := whole ++ fraction.tail
  let digits ← natural? (.ofList all)
  let zeros := (all.reverse.takeWhile (· == '0')).length
  let exponent := (if isSmall then -power else power) + zeros - fraction.tail.length
  return ⟨isNegative, digits / 10 ^ zeros, if digits = 0 then 0 else exponent⟩

def toInt? (d : Decimal) : Option Int := do
  guard (0 ≤ d.exponent ∧ d.exponent ≤ 18)
  return (if d.isNegative then -1 else 1) * d.digits * 10 ^ d.exponent.toNat

/--
Both parts are then doubles, so that one operation gives the nearest double (Clinger, 1990), and no
shorter decimal reads back as that double.
-/
def isShort (d : Decimal) : Bool := d.digits < 10 ^ 15 && d.exponent.natAbs ≤ 22

def toFloat (d : Decimal) : Float :=
  let power := (10 ^ d.exponent.natAbs).toFloat
  let size := if d.exponent < 0 then d.digits.toFloat / power else d.digits.toFloat * power
  if d.isNegative then -size else size

/-- The spelling of a clean text, which has no exponent. -/
def spell (d : Decimal) : String :=
  let places := (-d.exponent).toNat
  let chars := (toString (d.digits * 10 ^ d.exponent.toNat)).toList.leftpad (places + 1) '0'
  let (whole, fraction) := chars.splitAt (chars.length - places)
  let sign := if d.isNegative then "-" else ""
  sign ++ .ofList (whole ++ if places = 0 then [] else '.' :: fraction)

end Decimal

structure Point where
  (x y z : Float)
  deriving Inhabited

structure Metric where
  axes : Nat
  /-- A whole number. -/
  distance : Point → Point → Float

def geographical (a b : Point) : Float :=
  let radians (c : Float) :=
    let degrees := if c < 0 then c.ceil else c.floor
    3.141592 * (degrees + 5 * (c - degrees) / 3) / 180
  let turn := (radians a.y - radians b.y).cos
  let (one, other) := (radians a.x, radians b.x)
  let q := 0.5 * ((1 + turn) * (one - other).cos - (1 - turn) * (one + other).cos)
  (6378.388 * (max (-1) (min q 1)).acos + 1).floor

/-- The metric that an `EDGE_WEIGHT_TYPE` names. -/
def Metric.named (name : String) : Option Metric :=
  let flat (distance : Float → Float → Float → Float) : Option Metric := some {
    axes := if name.endsWith "3D" then 3 else 2
    distance := fun a b => distance (a.x - b.x).abs (a.y - b.y).abs (a.z - b.z).abs }
  match name with
  | "EUC_2D" | "EUC_3D" => flat fun x y z => ((x * x + y * y + z * z).sqrt + 0.5).floor
  | "MAN_2D" | "MAN_3D" => flat fun x y z => (x + y + z + 0.5).floor
  | "MAX_2D" | "MAX_3D" => flat fun x y z => (max (max x y) z + 0.5).floor
  | "CEIL_2D" => flat fun x y _ => (x * x + y * y).sqrt.ceil
  | "ATT" => flat fun x y _ => ((x * x + y * y) / 10).sqrt.ceil
  | "GEO" => some ⟨2, geographical⟩
  | _ => none

end Chemman
