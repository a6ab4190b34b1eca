// The price of one landing. Plain C#: this file needs neither the engine nor any other file.
// Numbers are doubles, so that every threshold lies exactly where the editor puts it.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace CharacterModules
{
    public enum FallSurface { Ground, Water, NoFallDamage }

    public struct Landing
    {
        public double fallHeight;
        public double landingSpeed;
        /// <summary>The cost, where 1 is full health. It is before Leaves Health.</summary>
        public double share;
        /// <summary>True when the fall should kill whatever protects the character.</summary>
        public bool lethal;
        public FallSurface surface;
        /// <summary>The names of the landing modifiers that were on.</summary>
        public string[] modifiers;
    }

    /// <summary>The settings, in metres and seconds, and what they make a landing cost.</summary>
    [Serializable]
    public class FallRule
    {
        /// <summary>The newest config that these scripts understand.</summary>
        public const int ConfigVersion = 3;
        /// <summary>Heights and speeds this close to a threshold are on it: 8.3 - 4.3 is a 4 m fall.</summary>
        public const double Tolerance = 0.0001;
        /// <summary>Points this close to a whole step, or to no health at all, are there.</summary>
        public const double PointTolerance = 0.000001;
        // Factors multiply up to this, which keeps every result far from overflow.
        const double LargestFactor = 1000000;

        public double safeHeight = 4;
        public double deadlyHeight = 20;
        public double minimumLandingSpeed = 0;
        public bool steps = false;
        public double firstStep = 0.25;
        public double secondStep = 0.5;

        // The rest comes only from FromJson. Unity's own serializer would put an empty curve in place of none.
        [NonSerialized] public double maxHealth = 100;
        /// <summary>In degrees. Null where the config has none.</summary>
        [NonSerialized] public double? slopeLimit;
        [NonSerialized] public double? pixelsPerMetre;
        /// <summary>Null for the line or Steps.</summary>
        [NonSerialized] public FallCurve damageCurve;
        [NonSerialized] public FallModifier[] modifiers = new FallModifier[0];
        [NonSerialized] public bool airJumpEndsFall = true;
        /// <summary>A wall jump, a climb or a mantle. A config says so only while `airJumpEndsFall` is off.</summary>
        [NonSerialized] public bool hasWallMoves;

        /// <summary>`named` are the modifiers that are on. Those that always apply need not be among them.</summary>
        public Landing Land(double fallHeight, double landingSpeed, FallSurface surface = FallSurface.Ground,
            IEnumerable<string> named = null)
        {
            named = named ?? new string[0];
            FallModifier[] on = modifiers.Where(each => each.always || named.Contains(each.name)).ToArray();
            var landing = new Landing { fallHeight = fallHeight, landingSpeed = landingSpeed, surface = surface };
            landing.modifiers = on.Select(each => each.name).ToArray();
            if (surface != FallSurface.Ground || landingSpeed < minimumLandingSpeed - Tolerance) return landing;
            double height = fallHeight * Product(on, each => each.heightFactor) - on.Sum(each => each.heightForgiven);
            if (height <= safeHeight + Tolerance) return landing;

            FallCurve curve = damageCurve ?? LineOrSteps();
            if (height >= deadlyHeight - Tolerance && curve.deadlyKills && !on.Any(each => each.survivesDeadly))
            {
                landing.share = 1;
                landing.lethal = true;
                return landing;
            }

            // Speed grows with the square root of height, so this is the speed of the height that counts.
            double place = curve.bySpeed ? landingSpeed * Math.Sqrt(height / fallHeight) : height;
            double share = curve.AmountAt(place) / (curve.inPoints ? maxHealth : 1);
            share = share * Product(on, each => each.damageFactor) - on.Sum(each => each.damageForgiven) / maxHealth;
            landing.share = curve.Rounded(Math.Max(0, share), maxHealth);
            return landing;
        }

        /// <summary>
        /// The health that a landing leaves, with Leaves Health applied. 0 is dead.
        /// `multiplier` is for the game's own resistances: 0.5 halves a fall that is not lethal.
        /// </summary>
        public double HealthAfter(Landing landing, double health, double fullHealth, double multiplier = 1)
        {
            // A cost in points is another share of another Max Health, so the landing is priced again.
            var own = (FallRule)MemberwiseClone();
            own.maxHealth = fullHealth;
            Landing priced = own.Land(landing.fallHeight, landing.landingSpeed, landing.surface, landing.modifiers);
            if (priced.lethal) return 0;
            double least = Math.Min(health, damageCurve == null ? 0 : damageCurve.leavesHealth);
            double left = Math.Max(least, health - priced.share * fullHealth * multiplier);
            // Whole hearts stay whole, and do not come back as 1.9999999999999998.
            return left <= PointTolerance ? 0 : Math.Round(left, 9);
        }

        static double Product(FallModifier[] on, Func<FallModifier, double> factor)
        {
            return Math.Min(on.Aggregate(1.0, (product, each) => product * factor(each)), LargestFactor);
        }

        FallCurve LineOrSteps()
        {
            var first = new FallCurve.Point { at = Math.Min(safeHeight, deadlyHeight), damage = steps ? firstStep : 0 };
            var last = new FallCurve.Point { at = deadlyHeight, damage = steps ? secondStep : 1 };
            return new FallCurve { points = new[] { first, last }, stepped = steps, deadlyKills = !steps };
        }

        /// <summary>Reads an exported config. Throws a FormatException that names a missing or broken key.</summary>
        public static FallRule FromJson(string json) { return FromJson(json, ""); }

        /// <summary>The same for one of its variants. An empty name is the character itself.</summary>
        public static FallRule FromJson(string json, string variant)
        {
            FallJson config = FallJson.Parse(json);
            if (config.OptionalNumber("configVersion") > ConfigVersion)
                throw new FormatException("The fall damage config is newer than its scripts. Export the folder again.");
            if (!string.IsNullOrEmpty(variant))
            {
                FallJson chosen = config.List<FallJson>("variants").Find(each => each.Get<string>("name") == variant);
                if (chosen == null)
                    throw new FormatException("The fall damage config has no variant named \"" + variant + "\".");
                foreach (var key in chosen) config[key.Key] = key.Value;
            }
            List<string> alwaysOn = config.List<string>("modifiers");
            List<FallJson> listed = config.Has("landingModifiers")
                ? config.Get<FallJson>("landingModifiers").List<FallJson>("modifiers") : new List<FallJson>();
            return new FallRule
            {
                safeHeight = config.Get<double>("safeHeight"),
                deadlyHeight = config.Get<double>("deadlyHeight"),
                minimumLandingSpeed = config.Get<double>("minimumLandingSpeed"),
                steps = config.Get<bool>("steps"),
                firstStep = config.Get<double>("firstStep"),
                secondStep = config.Get<double>("secondStep"),
                maxHealth = config.OptionalNumber("maxHealth") ?? 100,
                slopeLimit = config.OptionalNumber("slopeLimit"),
                pixelsPerMetre = config.OptionalNumber("pixelsPerMetre"),
                damageCurve = config.Has("damageCurve") ? FallCurve.Read(config.Get<FallJson>("damageCurve")) : null,
                modifiers = listed.Select(each => FallModifier.Read(each, alwaysOn)).ToArray(),
                airJumpEndsFall = !config.Has("airJumpEndsFall") || config.Get<bool>("airJumpEndsFall"),
                hasWallMoves = config.List<string>("wallMoves").Count > 0,
            };
        }
    }

    /// <summary>The amount between Safe and Deadly Height.</summary>
    public class FallCurve
    {
        public class Point { public double at, damage, power = 1; }

        public Point[] points;
        public bool bySpeed, inPoints, stepped, extends, deadlyKills = true;
        /// <summary>none, up, down or nearest.</summary>
        public string round = "none";
        public double roundTo = 1, leavesHealth;

        /// <summary>The damage at a height or a speed, in the curve's own unit.</summary>
        public double AmountAt(double place)
        {
            int passed = points.Count(point => point.at <= place + FallRule.Tolerance);
            if (passed == 0) return 0;
            Point latest = points[passed - 1];
            bool isBeyond = passed == points.Length;
            if (stepped || (isBeyond && (!extends || passed == 1))) return latest.damage;

            // The piece that holds here. Beyond the last point, the last piece goes on with t above 1.
            Point start = isBeyond ? points[passed - 2] : latest, end = isBeyond ? latest : points[passed];
            double length = end.at - start.at, past = place - latest.at;
            if (length < FallRule.Tolerance) return latest.damage;
            double t = past > FallRule.Tolerance ? past / length : 0;
            // t stops far past any health, before a steep power could overflow.
            if (isBeyond) t = Math.Min(1 + t, Math.Pow(10, Math.Min(12, 100 / end.power)));
            return start.damage + (end.damage - start.damage) * Math.Pow(t, end.power);
        }

        public double Rounded(double share, double maxHealth)
        {
            if (round == "none") return share;
            double damage = share * maxHealth;
            double count = round == "up" ? Math.Ceiling((damage - FallRule.PointTolerance) / roundTo)
                : Math.Floor((damage + FallRule.PointTolerance) / roundTo + (round == "nearest" ? 0.5 : 0));
            return count > 0 ? count * roundTo / maxHealth : 0;
        }

        internal static FallCurve Read(FallJson curve)
        {
            return new FallCurve
            {
                points = curve.List<FallJson>("points").Select(point => new Point
                {
                    at = point.Get<double>("at"),
                    damage = point.Get<double>("damage"),
                    power = point.Get<double>("power"),
                }).ToArray(),
                bySpeed = curve.Choice("by", "height", "speed") == "speed",
                inPoints = curve.Choice("unit", "share", "points") == "points",
                stepped = curve.Get<bool>("stepped"),
                extends = curve.Choice("beyond", "hold", "extend") == "extend",
                deadlyKills = curve.Get<bool>("deadlyKills"),
                round = curve.Choice("round", "none", "up", "down", "nearest"),
                roundTo = curve.Get<double>("roundTo"),
                leavesHealth = curve.Get<double>("leavesHealth"),
            };
        }
    }

    /// <summary>A surface, a piece of gear or a move that changes what a landing costs.</summary>
    public class FallModifier
    {
        public string name;
        public bool always, isSurface, survivesDeadly;
        public double heightFactor = 1, heightForgiven, damageFactor = 1, damageForgiven;

        internal static FallModifier Read(FallJson modifier, List<string> alwaysOn)
        {
            string name = modifier.Get<string>("name");
            string applies = modifier.Choice("applies", "chosen", "surface", "always");
            return new FallModifier
            {
                name = name,
                always = applies == "always" || alwaysOn.Contains(name),
                isSurface = applies == "surface",
                survivesDeadly = modifier.Get<bool>("survivesDeadly"),
                heightFactor = modifier.Get<double>("heightFactor"),
                heightForgiven = modifier.Get<double>("heightForgiven"),
                damageFactor = modifier.Get<double>("damageFactor"),
                damageForgiven = modifier.Get<double>("damageForgiven"),
            };
        }
    }

    /// <summary>A JSON object. Unity's JsonUtility needs the engine, and cannot tell a missing key from 0.</summary>
    class FallJson : Dictionary<string, object>
    {
        public static FallJson Parse(string json) { return new Reader(json).Document(); }

        public bool Has(string key) { return ContainsKey(key) && this[key] != null; }

        public T Get<T>(string key)
        {
            if (!Has(key) || !(this[key] is T)) throw Unusable(key);
            return (T)this[key];
        }

        public double? OptionalNumber(string key) { return Has(key) ? Get<double>(key) : (double?)null; }

        /// <summary>Empty where the key is missing.</summary>
        public List<T> List<T>(string key)
        {
            List<object> items = Has(key) ? Get<List<object>>(key) : new List<object>();
            if (!items.All(item => item is T)) throw Unusable(key);
            return items.Cast<T>().ToList();
        }

        public string Choice(string key, params string[] choices)
        {
            if (!choices.Contains(Get<string>(key))) throw Unusable(key);
            return Get<string>(key);
        }

        static FormatException Unusable(string key)
        {
            return new FormatException("The fall damage config has no usable \"" + key + "\".");
        }

        // Like the editor, it forgives comments, a last comma and a byte order mark.
        class Reader
        {
            readonly string text;
            int at;

            public Reader(string json) { text = json; }

            public FallJson Document()
            {
                var document = Value() as FallJson;
                if (document == null || Peek() != '\0') throw Broken();
                return document;
            }

            object Value()
            {
                if (Take('{')) return Members();
                if (Take('[')) return Items();
                if (Peek() == '"') return Text();
                int start = at;
                while (at < text.Length && (char.IsLetterOrDigit(text[at]) || "+-.".Contains(text[at]))) at++;
                string word = text.Substring(start, at - start);
                if (word == "null") return null;
                if (word == "true" || word == "false") return word == "true";
                // The player's own culture would read 4.5 as 45 in much of the world.
                double number;
                bool isNumber = double.TryParse(word, NumberStyles.Float, CultureInfo.InvariantCulture, out number);
                if (isNumber && !double.IsNaN(number) && !double.IsInfinity(number)) return number;
                throw Broken();
            }

            FallJson Members()
            {
                var members = new FallJson();
                while (!Take('}'))
                {
                    string key = Text();
                    if (!Take(':')) throw Broken();
                    members[key] = Value();
                    if (!Take(',') && Peek() != '}') throw Broken();
                }
                return members;
            }

            List<object> Items()
            {
                var items = new List<object>();
                while (!Take(']'))
                {
                    items.Add(Value());
                    if (!Take(',') && Peek() != ']') throw Broken();
                }
                return items;
            }

            string Text()
            {
                if (!Take('"')) throw Broken();
                var letters = new StringBuilder();
                for (char letter = Next(); letter != '"'; letter = Next())
                    letters.Append(letter == '\\' ? Escaped() : letter);
                return letters.ToString();
            }

            char Escaped()
            {
                char letter = Next();
                if (letter == 'u')
                    return (char)Convert.ToInt32(new string(new[] { Next(), Next(), Next(), Next() }), 16);
                int index = "\"\\/bfnrt".IndexOf(letter);
                if (index < 0) throw Broken();
                return "\"\\/\b\f\n\r\t"[index];
            }

            char Next()
            {
                if (at == text.Length) throw Broken();
                return text[at++];
            }

            bool Take(char mark)
            {
                if (Peek() != mark) return false;
                at++;
                return true;
            }

            // The next character that means something, or \0 at the end.
            char Peek()
            {
                while (at < text.Length)
                {
                    if (char.IsWhiteSpace(text[at]) || text[at] == '\uFEFF') at++;
                    else if (!SkipComment("//", "\n") && !SkipComment("/*", "*/")) return text[at];
                }
                return '\0';
            }

            bool SkipComment(string opening, string closing)
            {
                if (string.CompareOrdinal(text, at, opening, 0, opening.Length) != 0) return false;
                int end = text.IndexOf(closing, at + opening.Length, StringComparison.Ordinal);
                at = end < 0 ? text.Length : end + closing.Length;
                return true;
            }

            FormatException Broken()
            {
                int line = text.Take(at).Count(letter => letter == '\n') + 1;
                return new FormatException("The fall damage config is not valid JSON, at line " + line + ".");
            }
        }
    }
}
