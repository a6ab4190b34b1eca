// Tells what a body does from what is done to it. Metres and seconds.
using UnityEngine;

namespace CharacterModules
{
    /// <summary>One call's view of the body: in FixedUpdate, or after Update.</summary>
    struct FallStep
    {
        public bool inFixedUpdate, airborne;
        public float seconds, teleportSpeed;
        public Vector3 up;
        /// <summary>The move since the last call, as a velocity.</summary>
        public Vector3 moved;
        /// <summary>The body's own velocity. Null where none is known.</summary>
        public Vector3? own;
    }

    /// <summary>
    /// Speed comes from the distance moved, since engines zero the velocity on contact. But a server, a teleport or a
    /// vehicle moves a body too. A game may also fall in FixedUpdate and walk in Update, so each of the two loops is
    /// timed by itself, and their velocities are added.
    /// </summary>
    class FallMotion
    {
        // A server may hold up a falling body for this long. One that goes up for longer is being lifted.
        const float LongestCorrection = 0.25f;
        // The same where no velocity is known, so that each air jump waits this long to be believed.
        const float LongestDoubt = 0.1f;
        // A server puts a body back or forward along its way, by at most this many seconds of travel.
        const float LargestLag = 0.5f;
        // A game switches a collider off for up to this long to drop through a floor, or to dodge.
        const float LongestDropThrough = 1;

        class Loop { public Vector3 velocity; public float pace; }

        readonly Loop fixedLoop = new Loop(), frameLoop = new Loop();
        float correctedFor, withoutColliderFor;

        /// <summary>The loop that last moved the body up or down.</summary>
        public bool FallsInFixedUpdate { get; private set; }
        /// <summary>What is being taken for a correction had a step too long for any jump.</summary>
        public bool HasLeapt { get; private set; }
        public float Pace { get { return Mathf.Max(fixedLoop.pace, frameLoop.pace); } }
        Vector3 Velocity { get { return fixedLoop.velocity + frameLoop.velocity; } }

        /// <summary>How fast the body goes up by itself. This is the speed to give to the tracker.</summary>
        public float Speed(Vector3 up) { return Vector3.Dot(Velocity, up); }

        /// <summary>Forgets how the body was moving. Its pace is kept: a reset does not slow a body down.</summary>
        public void Restart()
        {
            fixedLoop.velocity = frameLoop.velocity = Vector3.zero;
            EndCorrection();
        }

        public void Restore(SavedFall saved, Vector3 up)
        {
            Restart();
            FallsInFixedUpdate = saved.body.fallsInFixedUpdate;
            LoopOf(FallsInFixedUpdate).velocity = up * (float)saved.speed;
            fixedLoop.pace = frameLoop.pace = saved.body.pace;
        }

        public void Follow(FallStep step)
        {
            if (IsCorrection(step))
            {
                correctedFor += step.seconds;
                HasLeapt |= IsLeap(step);
                return;
            }
            if (IsFromFallingLoop(step)) EndCorrection();
            LoopOf(step.inFixedUpdate).velocity = step.moved;
            LoopOf(step.inFixedUpdate).pace = step.moved.magnitude;
            if (Mathf.Abs(Vector3.Dot(step.moved, step.up)) * step.seconds > FallRule.Tolerance)
                FallsInFixedUpdate = step.inFixedUpdate;
        }

        public bool IsTeleport(FallStep step)
        {
            if (!IsLeap(step)) return false;
            Vector3 way = step.own ?? Velocity;
            bool isAlongTheWay = Mathf.Abs(Vector3.Dot(step.moved.normalized, way.normalized)) > 0.7f;
            return !(IsCorrection(step) && isAlongTheWay
                && step.moved.magnitude * step.seconds <= way.magnitude * LargestLag);
        }

        /// <summary>
        /// With no velocity to ask, only a later step shows what a move was. After a correction the body falls on as
        /// fast as before. If it does not, it has risen or been put somewhere.
        /// </summary>
        public bool HasStoppedFalling(FallStep step)
        {
            if (step.own != null || correctedFor == 0 || IsCorrection(step) || !IsFromFallingLoop(step)) return false;
            return SpeedWith(step) > Speed(step.up) / 2;
        }

        /// <summary>With its collider off a body is carried, unless it falls on by itself for a moment.</summary>
        public bool IsCarried(FallStep step, bool hasCollider)
        {
            withoutColliderFor = hasCollider ? 0 : withoutColliderFor + step.seconds;
            if (hasCollider) return false;
            Vector3 own = step.own ?? Vector3.zero;
            return own.sqrMagnitude == 0 || withoutColliderFor > LongestDropThrough
                || (step.moved - own).magnitude > 1 + own.magnitude / 4;
        }

        void EndCorrection()
        {
            correctedFor = 0;
            HasLeapt = false;
        }

        bool IsLeap(FallStep step)
        {
            float gain = step.moved.magnitude - LoopOf(step.inFixedUpdate).pace;
            return step.teleportSpeed > 0 && gain > step.teleportSpeed;
        }

        bool IsCorrection(FallStep step)
        {
            float speed = Speed(step.up), longest = step.own == null ? LongestDoubt : LongestCorrection;
            if (!step.airborne || speed >= 0 || correctedFor >= longest) return false;
            bool isDisplaced = SpeedWith(step) > 0 || IsLeap(step);
            if (step.own == null) return isDisplaced;
            float ownSpeed = Vector3.Dot(step.own.Value, step.up);
            // A small correction only changes how far one step goes, which must not become a landing's speed.
            bool isJolted = IsNear(ownSpeed, speed) && !IsNear(SpeedWith(step), speed);
            return ownSpeed < speed / 2 && (isDisplaced || isJolted);
        }

        static bool IsNear(float other, float speed) { return Mathf.Abs(other - speed) < Mathf.Abs(speed) / 4; }

        // The speed that the body would have, if this step's move were its own.
        float SpeedWith(FallStep step)
        {
            return Vector3.Dot(step.moved + LoopOf(!step.inFixedUpdate).velocity, step.up);
        }

        bool IsFromFallingLoop(FallStep step)
        {
            Loop own = LoopOf(step.inFixedUpdate), other = LoopOf(!step.inFixedUpdate);
            return Vector3.Dot(own.velocity, step.up) <= Vector3.Dot(other.velocity, step.up);
        }

        Loop LoopOf(bool inFixedUpdate) { return inFixedUpdate ? fixedLoop : frameLoop; }
    }
}
