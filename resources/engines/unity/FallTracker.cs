// Measures falls from a body's height, once a physics step. Plain C#: nothing here needs the engine.
using System;
using System.Collections.Generic;
using System.Linq;

namespace CharacterModules
{
    /// <summary>A fall so far and the modifiers that are on, as plain data that JsonUtility can hold.</summary>
    [Serializable]
    public class SavedFall
    {
        public double y, peak, speed, peakOverFloor;
        public bool started, followsFloor, airborne, inWater, justReset, gliding;
        public bool forgiving, justAskedToForgive, mayBeThrown;
        public string[] switchedOn = new string[0], forNextLanding = new string[0];
        /// <summary>What the Fall Damage component adds. A tracker alone has no use for it.</summary>
        public Body body = new Body();

        [Serializable]
        public class Body
        {
            public double height, floorHeight, stoodAboveFloor;
            public float pace, floorSpeed;
            public bool fallsInFixedUpdate;
        }
    }

    /// <summary>
    /// Reports each landing once. Metres and seconds; up is positive. The fall runs from the top of the
    /// latest rise, or from where the ground was left, to the landing point. Only an upward speed is a rise, so a
    /// server may move a falling body up without ending its fall. With Air Jump Ends Fall off, a rise in open air ends
    /// nothing. Call Reset for one that should, such as a dash.
    /// </summary>
    public class FallTracker
    {
        public FallRule rule;
        /// <summary>While this is on nothing is fallen, so a fall starts where the glide ends.</summary>
        public bool gliding;
        /// <summary>
        /// A body rests a hair above or below its floor. A fall within this many metres of a height in the rule, or of
        /// a quarter metre, is taken as exactly that. So 5 tiles always cost the same.
        /// </summary>
        public double slack;

        HashSet<string> switchedOn = new HashSet<string>(), forNextLanding = new HashSet<string>();
        double peak, lastY, lastSpeed;
        double? peakOverFloor; // the peak again, measured from a moving floor
        bool started, airborne, wasInWater, justReset;
        bool forgiving, justAskedToForgive, mayBeThrown;

        public FallTracker(FallRule rule)
        {
            this.rule = rule;
        }

        /// <summary>Starts the fall again from here: after a ladder, a teleport, flight or a respawn.</summary>
        public void Reset(double y)
        {
            peak = lastY = Finite(y, "y");
            peakOverFloor = null;
            lastSpeed = 0;
            airborne = false;
            started = justReset = true;
        }

        /// <summary>The game has added this to the height of everything. The fall goes on.</summary>
        public void ShiftOrigin(double offset)
        {
            peak += Finite(offset, "offset");
            lastY += offset;
        }

        public SavedFall SaveFall()
        {
            return new SavedFall
            {
                started = started, y = lastY, peak = peak, speed = lastSpeed,
                followsFloor = peakOverFloor != null, peakOverFloor = peakOverFloor ?? 0,
                airborne = airborne, inWater = wasInWater, justReset = justReset, gliding = gliding,
                switchedOn = switchedOn.ToArray(), forNextLanding = forNextLanding.ToArray(),
                forgiving = forgiving, justAskedToForgive = justAskedToForgive, mayBeThrown = mayBeThrown,
            };
        }

        /// <summary>Goes on from what SaveFall gave. A modifier that has since left the rule does nothing.</summary>
        public void RestoreFall(SavedFall saved)
        {
            if (saved == null) throw new ArgumentNullException("saved", "This is not a fall from SaveFall().");
            Finite(saved.y + saved.peak + saved.speed + saved.peakOverFloor, "saved");
            started = saved.started;
            lastY = saved.y;
            peak = saved.peak;
            lastSpeed = saved.speed;
            peakOverFloor = saved.followsFloor ? saved.peakOverFloor : (double?)null;
            airborne = saved.airborne;
            wasInWater = saved.inWater;
            justReset = saved.justReset;
            gliding = saved.gliding;
            switchedOn = new HashSet<string>(saved.switchedOn);
            forNextLanding = new HashSet<string>(saved.forNextLanding);
            forgiving = saved.forgiving;
            justAskedToForgive = saved.justAskedToForgive;
            mayBeThrown = saved.mayBeThrown;
        }

        /// <summary>Switches a landing modifier on or off, until it is switched again.</summary>
        public void SetModifier(string name, bool on = true)
        {
            if (on) switchedOn.Add(Known(name));
            else if (!switchedOn.Remove(name)) Known(name);
        }

        public void ModifyNextLanding(string name) { forNextLanding.Add(Known(name)); }

        /// <summary>The next landing costs nothing, and its surface is reported as NoFallDamage.</summary>
        public void ForgiveNextLanding() { forgiving = justAskedToForgive = true; }

        /// <summary>The landing that it would be, if there were ground right here. Asking changes nothing.</summary>
        public Landing FallSoFar() { return Land(peak - lastY, -lastSpeed, FallSurface.Ground, null); }

        /// <summary>
        /// Returns null, or once for each landing what it costs. `modifiers` are the names of those that are on for
        /// this step only, such as the floor's own. On a lift, give its height and vertical speed, and go on giving
        /// them in the air. A fall that ends with them given is measured against the lift, so leave them out to land
        /// anywhere else. `atWall` says that the body touches a wall, or has only just left it.
        /// </summary>
        public Landing? Update(double y, double verticalSpeed, bool grounded, FallSurface surface = FallSurface.Ground,
            IEnumerable<string> modifiers = null, double? floorY = null, double floorSpeed = 0, bool atWall = false)
        {
            Finite(y, "y");
            Finite(verticalSpeed, "verticalSpeed");
            Finite(floorY ?? 0, "floorY");
            Finite(floorSpeed, "floorSpeed");
            bool inWater = surface == FallSurface.Water;
            bool supported = grounded || inWater;
            if (justReset)
            {
                // A respawn on the ground is no landing, but a body that is already lower has fallen.
                airborne = y < peak - FallRule.Tolerance;
                justReset = false;
            }
            bool lands = started && ((supported && airborne) || (inWater && !wasInWater));
            if (!started) peak = y;
            bool startsAgain = supported || gliding;
            bool riseEndsFall = RiseEndsFall(verticalSpeed, atWall);
            double height = peak - y;
            if (floorY == null)
            {
                peakOverFloor = null;
                floorSpeed = 0;
            }
            else
            {
                double highest = peakOverFloor ?? peak - floorY.Value, over = y - floorY.Value;
                height = highest - over;
                bool rises = riseEndsFall && verticalSpeed > floorSpeed;
                peakOverFloor = startsAgain || rises ? over : Math.Max(highest, over);
            }
            FollowThrow(y > lastY, supported);

            Landing? landing = null;
            if (lands)
            {
                // Engines zero or reverse the speed on contact, so the last update may hold the real one.
                landing = Land(height, floorSpeed - Math.Min(verticalSpeed, lastSpeed), surface, modifiers);
                // Being grounded flickers, and that must not use up a roll.
                if (landing.Value.fallHeight > FallRule.Tolerance)
                {
                    forNextLanding.Clear();
                    forgiving = false;
                    mayBeThrown = justAskedToForgive;
                }
            }
            peak = startsAgain || (riseEndsFall && verticalSpeed > 0) ? y : Math.Max(peak, y);
            lastY = y;
            lastSpeed = verticalSpeed;
            started = true;
            airborne = !supported;
            wasInWater = inWater;
            justAskedToForgive = false;
            return landing;
        }

        // A jump that only passes a wall is slowing down. A wall jump gains speed, and a climb keeps it.
        bool RiseEndsFall(double speed, bool atWall)
        {
            return rule.airJumpEndsFall || (atWall && speed > lastSpeed - FallRule.Tolerance && rule.hasWallMoves);
        }

        // A pad asks to forgive in the very step that the body lands on it, but means the landing after its throw.
        void FollowThrow(bool rising, bool supported)
        {
            if (mayBeThrown && rising && !supported) forgiving = true;
            mayBeThrown = mayBeThrown && rising && supported;
        }

        Landing Land(double height, double speed, FallSurface surface, IEnumerable<string> modifiers)
        {
            if (forgiving && surface == FallSurface.Ground) surface = FallSurface.NoFallDamage;
            IEnumerable<string> named = switchedOn.Concat(forNextLanding).Concat(modifiers ?? new string[0]);
            return rule.Land(Snapped(Math.Max(0, height)), Math.Max(0, speed), surface, named);
        }

        double Snapped(double height)
        {
            var marks = new List<double> { rule.safeHeight, rule.deadlyHeight };
            if (rule.damageCurve != null && !rule.damageCurve.bySpeed)
                marks.AddRange(rule.damageCurve.points.Select(point => point.at));
            marks.Add(Math.Round(height * 4) / 4);
            return marks.Where(mark => Math.Abs(height - mark) < slack).DefaultIfEmpty(height).First();
        }

        string Known(string name)
        {
            foreach (FallModifier each in rule.modifiers)
                if (each.name == name) return name;
            string known = string.Join(", ", rule.modifiers.Select(each => each.name).ToArray());
            throw new ArgumentException("There is no landing modifier named \"" + name + "\". There are: " + known);
        }

        static double Finite(double value, string name)
        {
            if (double.IsNaN(value) || double.IsInfinity(value)) throw new ArgumentException("Not finite.", name);
            return value;
        }
    }
}
