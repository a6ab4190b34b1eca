// Measures falls from a body's height, once a physics step. Plain C#: nothing here needs the engine.
using System;

namespace CharacterModules
{
    /// <summary>
    /// Reports each landing once. Metres and seconds; up is positive. The fall runs from the top of the
    /// latest rise, or from where the ground was left, to the landing point.
    /// </summary>
    public class FallTracker
    {
        public FallRule rule;

        double peak, lastSpeed;
        bool started, airborne, wasInWater, justReset;

        public FallTracker(FallRule rule)
        {
            this.rule = rule;
        }

        /// <summary>Starts the fall again from here: after a ladder, a teleport, flight or a respawn.</summary>
        public void Reset(double y)
        {
            peak = Finite(y, "y");
            lastSpeed = 0;
            airborne = false;
            started = justReset = true;
        }

        /// <summary>Returns null, or once for each landing what it costs.</summary>
        public Landing? Update(double y, double verticalSpeed, bool grounded, FallSurface surface = FallSurface.Ground)
        {
            Finite(y, "y");
            Finite(verticalSpeed, "verticalSpeed");
            bool inWater = surface == FallSurface.Water;
            bool supported = grounded || inWater;
            Landing? landing = null;
            if (justReset)
            {
                // A respawn on the ground is no landing, but a body that is already lower has fallen.
                airborne = y < peak - FallRule.Tolerance;
                justReset = false;
            }
            if (!started)
            {
                peak = y;
                started = true;
            }
            else if ((supported && airborne) || (inWater && !wasInWater))
            {
                // Engines zero or reverse the speed on contact, so the last update may hold the real one.
                double speed = Math.Max(0, Math.Max(-verticalSpeed, -lastSpeed));
                landing = rule.Land(Math.Max(0, peak - y), speed, surface);
            }
            peak = supported || verticalSpeed > 0 ? y : Math.Max(peak, y);
            lastSpeed = verticalSpeed;
            airborne = !supported;
            wasInWater = inWater;
            return landing;
        }

        static double Finite(double value, string name)
        {
            if (double.IsNaN(value) || double.IsInfinity(value)) throw new ArgumentException("Not finite.", name);
            return value;
        }
    }
}

// Fall Damage Editor asks before it replaces this file, once it differs from checksum 6ab4c4fb855b.
