using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    /// <summary>
    /// Which colliders are ground, and their ids. It numbers them itself, since Unity's own ids
    /// change type between versions.
    /// </summary>
    internal sealed class ColliderBook
    {
        private readonly Dictionary<Collider, ulong> ids = new();
        private readonly ConcurrentDictionary<ulong, Collider> colliders = new();
        private readonly Dictionary<Collider, GwHitKind> kinds = new();
        private ulong lastId;
        private int pruneAt;

        /// <summary>The service to ask about names, or null while nothing is ignored.</summary>
        public Ground IgnoreRules { get; set; }

        public ulong IdOf(Collider collider)
        {
            if (!ids.TryGetValue(collider, out ulong id))
            {
                ids[collider] = id = ++lastId;
                colliders[id] = collider;
            }
            return id;
        }

        /// <summary>Safe on any thread.</summary>
        public Collider Find(ulong id) => colliders.TryGetValue(id, out Collider found) ? found : null;

        public GwHitKind KindOf(Collider collider)
        {
            if (!kinds.TryGetValue(collider, out GwHitKind kind))
            {
                bool moves = collider.attachedRigidbody != null || collider.attachedArticulationBody != null
                    || collider is CharacterController;
                kinds[collider] = kind = moves ? GwHitKind.Moving
                    : IsIgnored(collider.transform) ? GwHitKind.Ignored : GwHitKind.Ground;
            }
            return kind;
        }

        /// <summary>Forgets the verdicts, and now and then the colliders that were destroyed.</summary>
        public void Refresh()
        {
            kinds.Clear();
            if (ids.Count > pruneAt)
            {
                foreach (KeyValuePair<Collider, ulong> entry in ids.Where(entry => entry.Key == null).ToList())
                {
                    ids.Remove(entry.Key);
                    colliders.TryRemove(entry.Value, out _);
                }
                pruneAt = 2 * ids.Count + 64;
            }
        }

        private bool IsIgnored(Transform node)
        {
            for (; IgnoreRules != null && node != null; node = node.parent)
            {
                if (IgnoreRules.Ignores(node.name) || (!node.CompareTag("Untagged") && IgnoreRules.Ignores(node.tag)))
                {
                    return true;
                }
            }
            return false;
        }
    }
}
