// Add to a floor, or to any object above it in the Hierarchy, to say what landing on it does.
using UnityEngine;

namespace CharacterModules
{
    [AddComponentMenu("Character Modules/Gameplay/Fall Surface Marker")]
    public class FallSurfaceMarker : MonoBehaviour
    {
        [Tooltip("The names of landing modifiers from the config, such as Hay.")]
        public string[] modifiers = new string[0];
        [Tooltip("Landing here costs nothing.")]
        public bool noFallDamage;
    }
}

// This file understands config version 2.

// Fall Damage Editor asks before it replaces this file, once it differs from checksum cad630ad2ca4.
