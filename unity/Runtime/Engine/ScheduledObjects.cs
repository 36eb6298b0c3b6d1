using System;
using System.Collections.Generic;
using Groundwork.Native;
using UnityEngine;

namespace Groundwork
{
    /// <summary>Passes each of the core's steps to the objects of the level or tile that it is for.</summary>
    internal sealed class ScheduledObjects : IDisposable
    {
        private readonly Dictionary<ulong, ModelObjects> groups = new();

        public Schedule Schedule { get; } = new();

        /// <summary>Starts the objects of a new group.</summary>
        public Func<ModelObjects> Open { get; set; }

        /// <summary>Takes the next step, or returns false when the frame has no more. A failed tile has no objects.</summary>
        public bool TakeStep(out Step step, out ModelObjects objects)
        {
            bool hasStep = Schedule.Next(out step);
            objects = step.Kind == GwStepKind.Open ? groups[step.Group] = Open() : groups.GetValueOrDefault(step.Group);
            objects?.Take(step);
            if (step.Kind == GwStepKind.Close)
            {
                groups.Remove(step.Group);
            }
            return hasStep;
        }

        /// <summary>Destroys every group at once.</summary>
        public void Dispose()
        {
            Schedule.Dispose();
            foreach (ModelObjects objects in groups.Values)
            {
                objects.Dispose();
            }
        }
    }
}
