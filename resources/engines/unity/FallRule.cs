// The price of one landing. Plain C#: nothing here needs the engine.
// Numbers are doubles, so that every threshold lies exactly where the editor puts it.
using System;
using System.Globalization;
using System.Text.RegularExpressions;

namespace CharacterModules
{
    public enum FallSurface { Ground, Water, NoFallDamage }

    public struct Landing
    {
        public double fallHeight;
        public double landingSpeed;
        /// <summary>The cost, as a share of full health from 0 to 1.</summary>
        public double share;
        /// <summary>True when the fall should kill whatever protects the character.</summary>
        public bool lethal;
        public FallSurface surface;
    }

    /// <summary>The six settings, in metres and seconds, and what they make a landing cost.</summary>
    [Serializable]
    public class FallRule
    {
        /// <summary>Heights and speeds this close to a threshold are on it: 8.3 - 4.3 is a 4 m fall.</summary>
        public const double Tolerance = 0.0001;

        public double safeHeight = 4;
        public double deadlyHeight = 20;
        public double minimumLandingSpeed = 0;
        public bool steps = false;
        public double firstStep = 0.25;
        public double secondStep = 0.5;

        public Landing Land(double fallHeight, double landingSpeed, FallSurface surface = FallSurface.Ground)
        {
            var landing = new Landing { fallHeight = fallHeight, landingSpeed = landingSpeed, surface = surface };
            if (surface != FallSurface.Ground) return landing;
            if (landingSpeed < minimumLandingSpeed - Tolerance) return landing;
            if (fallHeight <= safeHeight + Tolerance) return landing;
            if (fallHeight >= deadlyHeight - Tolerance)
            {
                landing.share = steps ? secondStep : 1;
                landing.lethal = !steps;
            }
            else
            {
                landing.share = steps ? firstStep : (fallHeight - safeHeight) / (deadlyHeight - safeHeight);
            }
            return landing;
        }

        /// <summary>Reads an exported config. Throws a FormatException that names a missing or broken key.</summary>
        public static FallRule FromJson(string json)
        {
            return new FallRule
            {
                safeHeight = Number(json, "safeHeight"),
                deadlyHeight = Number(json, "deadlyHeight"),
                minimumLandingSpeed = Number(json, "minimumLandingSpeed"),
                steps = Value(json, "steps", "true|false") == "true",
                firstStep = Number(json, "firstStep"),
                secondStep = Number(json, "secondStep"),
            };
        }

        static double Number(string json, string key)
        {
            // The player's own culture would read 4.5 as 45 in much of the world.
            string digits = Value(json, key, @"[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?");
            return double.Parse(digits, NumberStyles.Float, CultureInfo.InvariantCulture);
        }

        static string Value(string json, string key, string pattern)
        {
            Match found = Regex.Match(json, "\"" + key + "\"\\s*:\\s*(" + pattern + ")\\s*(,\\s*\"|,?\\s*})");
            if (!found.Success) throw new FormatException("The fall damage config has no usable \"" + key + "\".");
            return found.Groups[1].Value;
        }
    }
}
