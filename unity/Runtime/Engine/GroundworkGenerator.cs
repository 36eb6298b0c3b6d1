using System;
using System.Collections.Generic;
using Groundwork.Native;
using UnityEngine;
using UnityEngine.Events;

namespace Groundwork
{
    /// <summary>Builds a recipe or loads a bundle off the main thread, and shows the result beneath itself while it is enabled.</summary>
    public abstract class GroundworkGenerator : MonoBehaviour
    {
        /// <summary>Starts a build whenever the component is enabled.</summary>
        [Tooltip("Starts a build whenever the component is enabled.")]
        public bool buildOnEnable = true;

        /// <summary>Shows the result in edit mode too. It is built again after each change here, and is never saved.</summary>
        [Tooltip("Shows the result in edit mode too. It is built again after each change here, and is never saved.")]
        public bool preview = true;

        /// <summary>The materials to copy.</summary>
        [Tooltip("The materials to copy.")]
        public ModelLook look = new();

        /// <summary>The milliseconds that a frame may spend on making objects. It always makes one.</summary>
        [Tooltip("The milliseconds that a frame may spend on making objects. It always makes one.")]
        [Min(0)]
        public float frameBudgetMsec = 8;

        /// <summary>Invoked once the objects exist.</summary>
        [Tooltip("Invoked once the objects exist.")]
        public UnityEvent built = new();

        /// <summary>Invoked with the cause when a build fails. What was built before stays.</summary>
        [Tooltip("Invoked with the cause when a build fails. What was built before stays.")]
        public UnityEvent<string> failed = new();

        // None of these survives a domain reload, before which Unity calls OnDisable.
        [NonSerialized] private RecipeJob job;
        [NonSerialized] private ScheduledObjects scheduled;
        [NonSerialized] private bool isPreviewStale;
        [NonSerialized] private ModelObjects objects;
        [NonSerialized] private RecipeJob result;

        private protected GroundworkGenerator()
        {
        }

        /// <summary>Whether a build is running, or its result is still being shown piece by piece.</summary>
        public bool IsBuilding => job != null;

        /// <summary>The share of the running build that is done. With none running, 1 if something is built and else 0.</summary>
        public float Progress => job?.Progress ?? (objects != null ? 1 : 0);

        /// <summary>What is built, or null.</summary>
        public ModelObjects Objects => objects;

        /// <summary>What the check found in it. Each is also logged as a warning.</summary>
        public IReadOnlyList<Problem> Problems => result?.Problems ?? Array.Empty<Problem>();

        private protected RecipeJob Result => result;

        /// <summary>Starts a build, in place of any that is running. What is built stays until it succeeds.</summary>
        public void BuildInBackground()
        {
            if (!Application.isPlaying || !isActiveAndEnabled)
            {
                throw new InvalidOperationException($"{GetType().Name} works only while it is enabled in play mode.");
            }
            StartJob();
        }

        /// <summary>Stops the running build, and waits for its thread. No event follows.</summary>
        public void Cancel()
        {
            job?.Dispose();
            job = null;
            scheduled?.Schedule.Show(null);
            while (scheduled?.TakeStep(out _, out _) == true)
            {
            }
        }

        /// <summary>Destroys what is built.</summary>
        public void Clear()
        {
            Release();
            FollowTransform();
        }

        /// <summary>Takes from the scene what a build needs, on the main thread, and starts it.</summary>
        private protected abstract RecipeJob CreateJob();

        /// <summary>Sees a job that succeeded or failed, before the event is invoked.</summary>
        private protected virtual void Ended(RecipeJob ended)
        {
        }

        /// <summary>Keeps what others were told of the result where the objects are.</summary>
        private protected virtual void FollowTransform()
        {
        }

        /// <summary>Takes that back, before the result goes.</summary>
        private protected virtual void Unregister()
        {
        }

        // A reference in the scene is what puts the pipeline's shaders in a build.
        private protected void Reset() => look = ModelLook.OfPipeline();

        private protected void OnEnable()
        {
            isPreviewStale = true;
            if (buildOnEnable && Application.IsPlaying(this))
            {
                StartJob();
            }
        }

        private protected void OnDisable()
        {
            // In edit mode, Unity refuses to destroy the children of an object that is being deactivated.
            if (Application.IsPlaying(this) || gameObject.activeInHierarchy)
            {
                OnDestroy();
            }
        }

        private protected void OnDestroy()
        {
            Cancel();
            Clear();
            scheduled?.Dispose();
            scheduled = null;
        }

        // Objects may not be made or destroyed in here.
        private protected void OnValidate() => isPreviewStale = true;

        private protected void Update()
        {
            if (!Application.IsPlaying(this))
            {
                RefreshPreview();
                return;
            }
            if (job is { IsDone: true })
            {
                Assemble(frameBudgetMsec);
            }
            FollowTransform();
        }

        /// <summary>It blocks, since in edit mode Unity calls Update only after a change.</summary>
        private void RefreshPreview()
        {
            if (isPreviewStale && preview)
            {
                StartJob();
                job.Wait();
                Assemble(double.PositiveInfinity);
                objects?.MarkAsPreview();
            }
            else if (!preview)
            {
                Clear();
            }
            isPreviewStale = false;
        }

        private void Release()
        {
            Unregister();
            objects?.Dispose();
            result?.Dispose();
            (objects, result) = (null, null);
        }

        private void StartJob()
        {
            Cancel();
            job = CreateJob();
        }

        /// <summary>Makes one frame's objects.</summary>
        private void Assemble(double milliseconds)
        {
            ModelObjects whole = null;
            try
            {
                job.ThrowIfFailed();
                scheduled ??= new ScheduledObjects();
                if (job.Model != null)
                {
                    TerrainGrid grid = job.Grid;
                    KitModel[] models = job.Models;
                    scheduled.Open = () => new ModelObjects(transform, look, grid) { Models = models };
                    scheduled.Schedule.Show(job.Model);
                    job.DropModel();
                }
                scheduled.Schedule.BeginFrame(milliseconds);
                while (scheduled.TakeStep(out Step step, out ModelObjects group))
                {
                    whole = step.Kind == GwStepKind.Show ? group : whole;
                }
            }
            catch (Exception cause)
            {
                Ended(job);
                Cancel();
                Debug.LogError($"{name}: {cause.Message}", this);
                failed.Invoke(cause.Message);
            }
            if (whole != null)
            {
                Finish(whole);
            }
        }

        private void Finish(ModelObjects made)
        {
            Release();
            (objects, result, job) = (made, job, null);
            Ended(result);
            foreach (Problem problem in Problems)
            {
                Debug.LogWarning($"{name}: {problem}", this);
            }
            FollowTransform();
            built.Invoke();
        }
    }
}
