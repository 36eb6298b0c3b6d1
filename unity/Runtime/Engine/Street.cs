using System;
using System.Collections.Generic;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    /// <summary>A road from one junction to the next, in world space.</summary>
    public readonly struct Street
    {
        private readonly StreetInfo core;

        internal Street(StreetInfo core, Converter<GwVec3, Vector3> place)
        {
            this.core = core;
            Points = Array.ConvertAll(core.Points, place);
        }

        /// <summary>The name by which a recipe's edits know it. It outlives edits elsewhere.</summary>
        public string Id => core.Id;

        /// <summary>Its class as a recipe names it, such as "avenue".</summary>
        public string Class => core.Class;

        /// <summary>Its middle line.</summary>
        public IReadOnlyList<Vector3> Points { get; }

        /// <summary>From kerb to kerb, in the recipe's metres.</summary>
        public float Width => (float)core.Width;
    }
}
